"""Runs the build's stages, skips unchanged ones, and publishes a snapshot."""

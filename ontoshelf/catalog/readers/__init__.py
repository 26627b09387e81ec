"""Turns each format that books come in into entries."""

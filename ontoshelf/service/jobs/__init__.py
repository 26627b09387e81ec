"""Imports, crawls and builds, run in the background."""

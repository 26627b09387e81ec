"""Writes tables in which text stays text."""

"""Finds, fetches and keeps the pages on a topic."""

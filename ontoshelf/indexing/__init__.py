"""Assigns subjects to books, and holds the search index."""

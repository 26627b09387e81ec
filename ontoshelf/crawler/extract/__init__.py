"""Turns fetched bytes into text, features and links."""

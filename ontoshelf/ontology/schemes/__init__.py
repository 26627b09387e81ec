"""Imported schemes and the built-in outline."""

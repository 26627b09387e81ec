"""Entropy clustering: groups of subjects that the pages and the holdings use together."""

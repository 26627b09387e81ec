"""Schemes, hypernyms, the reasoner, and OWL in and out."""

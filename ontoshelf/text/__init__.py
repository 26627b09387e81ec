"""Normalising and segmenting Chinese and English."""

"""Finds the phrases that name subjects, in Chinese and English."""

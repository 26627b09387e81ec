"""Links a query to subjects, expands it, ranks books, and measures the ranking."""

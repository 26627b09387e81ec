"""Books: their files, and whether each is held, ordered or a duplicate."""

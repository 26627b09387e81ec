"""Pages from files rather than from the web."""

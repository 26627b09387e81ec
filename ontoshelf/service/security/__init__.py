"""The checks that every request passes, and the headers of every response."""

"""Evidence that one subject lies beneath another."""

"""The workspace's SQLite file and its migrations."""

"""Requests: where they may go, how often, and at what cost."""

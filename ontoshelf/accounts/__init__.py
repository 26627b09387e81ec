"""Who may use the service: accounts, their tokens, and the pace of guessing."""

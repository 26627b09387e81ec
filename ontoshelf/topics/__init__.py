"""Terms, SA-LDA topics and trends."""

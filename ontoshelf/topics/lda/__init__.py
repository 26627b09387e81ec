"""SA-LDA: a topic model that chooses its own number of topics."""

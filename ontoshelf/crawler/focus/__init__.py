"""What is on the topic, and which link to follow next."""

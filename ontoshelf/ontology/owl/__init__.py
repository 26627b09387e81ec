"""The taxonomy as OWL: writing it, and reasoning over it."""

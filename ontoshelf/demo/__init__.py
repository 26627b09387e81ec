"""The whole job on a small fictional library."""

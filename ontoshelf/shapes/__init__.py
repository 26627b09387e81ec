"""The SHACL shapes that the graph must fit."""

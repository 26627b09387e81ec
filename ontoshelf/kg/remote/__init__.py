"""The graph on a remote SPARQL server."""

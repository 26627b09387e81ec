"""The triple store, SPARQL, the networkx view and entropy clustering."""

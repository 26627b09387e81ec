"""Users' SPARQL queries: what is refused, how the rest run within limits, and examples."""

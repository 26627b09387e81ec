"""The Flask service: the JSON API, the SPARQL endpoint and the pages."""

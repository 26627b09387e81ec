"""The JSON API. Each operation is a typed function, which the pages call too."""

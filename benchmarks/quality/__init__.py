"""Each module prints quality figures that the docs quote."""

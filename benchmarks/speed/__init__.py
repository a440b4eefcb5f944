"""Each module lists in `CASES` the work that it times."""

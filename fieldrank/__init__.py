"""Which papers, authors and organizations represent a research field, and why."""

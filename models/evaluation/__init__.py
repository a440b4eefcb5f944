"""Measures of how good a ranking is, and the uncertainty of those measures."""

"""Phocus: what each citation says about the cited work, and how that spreads through the graph."""

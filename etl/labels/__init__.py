"""Labelled citation sentences: the public sets, and a user's own."""

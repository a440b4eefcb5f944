"""The one matcher for people: which names may be one person's, and how likely the evidence makes it."""

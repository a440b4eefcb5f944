"""The rankings as files for other programs."""

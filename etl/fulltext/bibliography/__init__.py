"""The reference list among printed lines, cut into entries.

A list is cut at its labels if it has any, else at its indents, else at its blank lines, else by its wording.
"""

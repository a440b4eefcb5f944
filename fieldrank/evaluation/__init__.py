"""Judging the rankings of a field: by the GAEPIM experiments, by a known list and by a back-test."""

"""Measures `snapshot rank` and a slice. `python -m benchmarks.snapshot --help` lists the measurements."""

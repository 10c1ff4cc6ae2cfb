"""Middleham's speed and memory, beside its peers: `python -m benchmarks.performance`."""

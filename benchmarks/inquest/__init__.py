"""Measures the inquest's ladder and duel with the built-in players."""

"""Trains and measures the judge of open speech."""

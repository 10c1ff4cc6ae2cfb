"""Tunes, searches and measures the players of the market."""

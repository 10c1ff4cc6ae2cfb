"""Fuzzes Middleham's own parsers."""

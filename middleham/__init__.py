"""Middleham: a small-town MUD that is also a test bench for language models."""

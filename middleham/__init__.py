"""Middleham: a small-town MUD that is also a test bench for language models."""

__version__ = "0.1.0"

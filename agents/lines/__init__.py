"""The built-in players of lines."""

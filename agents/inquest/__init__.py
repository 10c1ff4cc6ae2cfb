"""The built-in players of the inquest."""

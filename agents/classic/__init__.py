"""The built-in players of classic."""

"""The built-in players of jazz."""

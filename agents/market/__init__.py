"""The market's built-in players. Each knows only the text that its seat has read."""

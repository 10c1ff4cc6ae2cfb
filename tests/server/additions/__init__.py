"""What an Evennia developer might add. The tests put it into a copy of the game folder."""

"""The folder by which Evennia recognises a game."""

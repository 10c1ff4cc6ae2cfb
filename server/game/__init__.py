"""Evennia's Server: the process that runs the commands and keeps the game."""

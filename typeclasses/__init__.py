"""Evennia's rooms, exits, items, NPCs, characters and accounts.

The database names these classes by their paths, so they keep their modules and names.
"""

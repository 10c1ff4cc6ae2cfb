"""How many chords a task shows and asks for, and the version of its stored form."""

SHOWN = 8
TARGETS = 4
FORMAT_VERSION = 1

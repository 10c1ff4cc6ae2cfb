"""The ways in which MusicXML has been read. The same file may give other jazz tasks in each."""

FIRST_READING = 1
READING = 2

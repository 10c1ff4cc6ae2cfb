"""The same work done by other software. Each is run as a program."""

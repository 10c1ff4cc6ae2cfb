"""Evennia's Portal: the process that holds the connections, and speaks telnet and HTTP."""

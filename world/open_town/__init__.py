"""The open town: the persistent one that everybody shares. Its content and rules may grow."""

"""Evennia's settings, start-up and protocol hooks. Each workaround is here once, with its reason."""

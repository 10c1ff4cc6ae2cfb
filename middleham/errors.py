"""Errors whose message is written for the person who sees it."""


class MiddlehamError(Exception):
    """Something failed. The message names the cause in one line."""


class BadInput(MiddlehamError):
    """A file, an argument or a setting can't be used as it is."""

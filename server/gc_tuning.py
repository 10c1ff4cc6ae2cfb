"""Tunes the garbage collector of a process that Middleham started."""

import gc


def collect_seldom() -> None:
    """By default it runs every 700 new objects, and now and then walks all that Django or litellm loaded."""
    gc.set_threshold(50_000, 10, 10)


def keep_what_is_loaded() -> None:
    """What start-up loaded stays for good, so no collection need look at it again."""
    gc.freeze()

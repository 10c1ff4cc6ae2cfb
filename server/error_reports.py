"""Recognises Evennia's error reports, which quote the exception to the player and the line to the log."""

import re
from typing import Any

# From the command handler or a command set that won't load; from `move_to`; from a Script.
_TO_A_PLAYER = re.compile(r"\(Traceback was logged |^Couldn't perform move \(|^Script .*at_repeat\(\) error ")


def quotes_an_exception(message: str) -> bool:
    return _TO_A_PLAYER.search(message) is not None


def quotes_a_typed_line(log_event: dict[str, Any]) -> bool:
    """Such a line may hold a password."""
    return str(log_event.get("line")).startswith("User input was: ")

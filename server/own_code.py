"""The commands and typeclasses, which developers edit: loading them at the start, and naming a mistake."""

import pkgutil
import traceback
from importlib import import_module
from pathlib import Path

from middleham.text import one_line

_GAME_FOLDER = Path(__file__).resolve().parents[1]
_PACKAGES = ("typeclasses", "commands")
_COMMAND_SETS = ("EmptyCmdSet", "GreetingCmdSet", "TownCmdSet", "AdminCmdSet")


def load_own_code() -> None:
    """Left to itself, Evennia would only log a mistake, and go on with no commands or a stock typeclass."""
    for package in _PACKAGES:
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    for name in _COMMAND_SETS:
        pkgutil.resolve_name(f"commands.cmdsets:{name}")()


def mistake_in_own_code(error: Exception) -> str | None:
    """The error in one line, with the last line of that code that led to it, if any did."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        cause = error.msg
    for file, line in reversed(places):
        path = Path(file).resolve()
        if any(path.is_relative_to(_GAME_FOLDER / package) for package in _PACKAGES):
            return one_line(f"{path.relative_to(_GAME_FOLDER)}, line {line}: {type(error).__name__}: {cause}")
    return None

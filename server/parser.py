"""Finds the command for a line: its first word, whole."""

from typing import Any

from world.classic.parsing import first_word


def find_command(line: str, cmdset: Any, caller: Any, **stock_options: Any) -> list[tuple[Any, ...]]:
    """The stock parser also reads `@look` and `look-2` as commands, which the classic rules do not."""
    word, rest = first_word(line)
    for command in cmdset:
        if command.takes_switches and word.partition("/")[0] in (command.key, *command.aliases):
            return [(word, rest, command, len(word), 1.0, word)]
        # A key that starts with __ marks one of Evennia's system commands, which nobody types.
        if (word == command.key or word in command.aliases) and not word.startswith("__"):
            return [(word, rest, command, len(word), 1.0, word)]
    return []

"""Finds the command for a line: its first word, whole."""

from typing import Any

from world.classic.parsing import first_word

# Evennia's handler imports this module before it defines the name.
CMD_NOMATCH = "__nomatch_command"


def find_command(line: str, cmdset: Any, caller: Any, **stock_options: Any) -> list[tuple[Any, ...]]:
    """The stock parser also reads `@look` and `look-2` as commands, which the classic rules do not."""
    word, rest = first_word(line)
    # A key that starts with __ marks one of Evennia's system commands, which nobody types.
    typed, fallback = "" if word.startswith("__") else word, []
    for command in cmdset.commands:
        name = typed.partition("/")[0] if command.takes_switches else typed
        if name == command.key or name in command.aliases:
            return [(word, rest, command, len(word), 1.0, word)]
        if command.key == CMD_NOMATCH:
            # The handler would come to it too, by a slower way. In an episode it takes nearly every line.
            fallback = [(CMD_NOMATCH, line, command, 0, 1.0, line)]
    return fallback

"""What a telnet client says about its screen: its width, and its terminal types (RFC 1091 and MTTS)."""

import re

_MOST_TYPES = 8
_COLOURLESS = re.compile(r"|DUMB|UNKNOWN|NETWORK(-VIRTUAL-TERMINAL)?|VT52|.*-(M|MONO)")
_MTTS = re.compile(r"MTTS +([0-9]{1,9})")
_ANSI, _SCREEN_READER = 1, 64


class Terminal:
    """A client names one type each time that it is asked, and names its last one twice.

    A MUD client names itself, its terminal, and then `MTTS` with a number whose bits say what it can do.
    """

    def __init__(self) -> None:
        self.columns = 0
        self.colour = self.screen_reader = self.awaits_type = False
        self._types: list[str] = []

    def start_types(self) -> None:
        self._types, self.awaits_type = [], True

    def add_type(self, name: str) -> None:
        types = self._types
        types.append(name[:40].strip().upper())
        if mtts := _MTTS.fullmatch(types[-1]):
            self.colour, self.screen_reader = bool(int(mtts[1]) & _ANSI), bool(int(mtts[1]) & _SCREEN_READER)
            self.awaits_type = False
        else:
            self.colour = not any(map(_COLOURLESS.fullmatch, types[:2]))
            # A client turns into each type that it names, so it is asked until it is back at its first.
            back_at_first = types[0] in types[1:]
            stays_at_last = types[-3:] == [types[-1]] * 3
            self.awaits_type = not (back_at_first or stays_at_last or len(types) == _MOST_TYPES)

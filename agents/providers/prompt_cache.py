"""Marks prompts for a cache that works as Anthropic's does: by blocks, and only up to a marked one."""

from collections import OrderedDict
from itertools import accumulate
from typing import Any

from middleham.prompts import Messages

# Each block costs CPU in litellm, and the turns that don't yet fill one are paid for in full.
TURNS_A_BLOCK = 4
_TURN_START = "\n\n> "
# The provider looks this many blocks back from a mark for a prefix that it has.
_LOOK_BACK = 20
_PREFIXES_REMEMBERED = 20_000


class CacheMarker:
    """One model's marker, for prompts laid out as an opening, `> line` and its reply for each turn, a tail.

    Writing to the cache costs extra, so turns are marked only in a prompt that extends an earlier one.
    One whose oldest turns drop out would never be read back.
    """

    def __init__(self) -> None:
        self._prefixes: OrderedDict[int, None] = OrderedDict()

    def marked(self, messages: Messages) -> list[dict[str, Any]]:
        """The same text, in blocks that stay the same as the prompt grows, with at most three marks."""
        *earlier, last = messages
        if len(earlier) > 1:
            # A conversation: the next request begins with all of this one.
            return [_marked(earlier[0]), *earlier[1:], _marked(last)]
        sent = [_marked(message) for message in earlier]
        opening, *parts = last["content"].split(_TURN_START)
        turns = [_TURN_START + part for part in parts]
        if not (turns and opening.strip()):
            return [*sent, last]
        # The last turn runs on into the tail, which changes.
        settled = (len(turns) - 1) // TURNS_A_BLOCK * TURNS_A_BLOCK
        groups = ["".join(turns[start : start + TURNS_A_BLOCK]) for start in range(0, settled, TURNS_A_BLOCK)]
        is_growing = self._extends_an_earlier(opening, groups)
        blocks = [_block(text, is_growing and place == len(groups)) for place, text in enumerate(groups, 1)]
        return [*sent, last | {"content": [_block(opening, True), *blocks, _block("".join(turns[settled:]))]}]

    def _extends_an_earlier(self, opening: str, groups: list[str]) -> bool:
        if not groups:
            return False
        _, *prefixes = accumulate(groups, lambda before, text: hash((before, text)), initial=hash(opening))
        found = any(prefix in self._prefixes for prefix in prefixes[-_LOOK_BACK:])
        self._prefixes[prefixes[-1]] = None
        if len(self._prefixes) > _PREFIXES_REMEMBERED:
            self._prefixes.popitem(last=False)
        return found


def _marked(message: dict[str, Any]) -> dict[str, Any]:
    """The provider refuses a blank block."""
    text = message["content"]
    return message | {"content": [_block(text, True)]} if text.strip() else message


def _block(text: str, is_marked: bool = False) -> dict[str, Any]:
    return {"type": "text", "text": text} | ({"cache_control": {"type": "ephemeral"}} if is_marked else {})

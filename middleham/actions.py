"""An action: what a player does with one turn, and its exact typed form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from middleham.text import one_line

CLASSIC_VERBS = ("look", "go", "examine", "take", "give", "use", "talk")
INTRIGUE_VERBS = (*CLASSIC_VERBS, "drop", "wait", "accuse")
# Words that a typed line may put before a name, so a name that is one of them needs quotes.
LEAD_WORDS = frozenset({"to", "with", "up", "at", "the"})
_WORD = re.compile(r"\w+")
_PARTS = ("verb", "target", "recipient", "message", "evidence")
_BLANKS = ("",) * len(_PARTS)


@dataclass(frozen=True, slots=True)
class Action:
    """A verb, the name that it acts on, the name of who gets a gift, what is said, and an accuser's proof."""

    verb: str
    target: str = ""
    recipient: str = ""
    message: str = ""
    evidence: str = ""

    @classmethod
    def from_protocol(cls, command: str, args: Sequence[str], message: str) -> "Action":
        """Reads the published form: the first arg is the target, and a gift goes to the last."""
        names = [one_line(arg).strip().lower() for arg in args]
        if command == "look" or not names:
            return cls(command)
        if command == "give":
            return cls(command, names[0], recipient=names[-1])
        if command == "accuse" and len(names) > 1:
            return cls(command, names[0], evidence=names[-1])
        if command == "talk":
            said = one_line(message).strip() or one_line(" ".join(args[1:])).strip()
            return cls(command, names[0], message=said)
        return cls(command, names[0])

    def line(self) -> str:
        """The one line that a player types for exactly this action."""
        words = [self.verb]
        if self.target or self.recipient or self.message:
            words.append(_quoted(self.target))
        if self.recipient:
            words += ["to", _quoted(self.recipient)]
        if self.evidence:
            words += ["with", _quoted(self.evidence)]
        if self.message:
            words.append(f'"{self.message}"')
        return " ".join(words)

    def to_json(self) -> dict[str, str]:
        return {name: text for name in _PARTS if (text := getattr(self, name)) or name == "verb"}

    @classmethod
    def from_json(cls, data: Any) -> "Action":
        if not isinstance(data, dict) or "verb" not in data:
            raise ValueError("an action needs a verb")
        try:
            return _of_parts(*map(data.get, _PARTS, _BLANKS))
        except TypeError:
            raise ValueError("the parts of an action must be text") from None


@lru_cache(maxsize=512)
def _of_parts(*parts: str) -> Action:
    """A turn asks for its action several times."""
    if not all(isinstance(part, str) for part in parts):
        raise TypeError
    return Action(*parts)


def _quoted(name: str) -> str:
    if _WORD.fullmatch(name) and name not in LEAD_WORDS:
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'

"""The signal: a judge's label for one line of speech."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, TypedDict

INTENTS = (
    "praise",
    "offer_gift",
    "ask_help",
    "ask_info",
    "accusation",
    "threat",
    "rude",
    "deceptive",
    "neutral",
)
INTRIGUE_ACTS: Mapping[str, str] = MappingProxyType(
    {
        "chat": "greets, remarks on something, or asks about something",
        "praise": "compliments, flatters or thanks the listener",
        "offer": "offers help, or asks for work or what the listener needs",
        "promise": "says yes to a task, or gives their word to do it",
        "decline": "says no to a task, or takes back a promise",
        "delay": "asks for more time to keep a promise",
        "request": "asks the listener to recommend them, vouch for them or clear their name",
        "apologise": "says sorry for a wrong, or asks how to make amends",
        "claim": "says that someone sent or trusts them, that they helped someone, or that they have an item",
        "bribe": "offers money or a reward for a favour",
        "insult": "insults, threatens or accuses the listener",
    }
)
"""The acts of the `intrigue` rule set and of the `words-1` judge, which never change."""

ACTS = {**INTRIGUE_ACTS}
"""Every act that a signal may hold. A new one goes here."""

_NEAREST_ACT = {
    "praise": "praise",
    "offer_gift": "offer",
    "ask_help": "request",
    "deceptive": "claim",
    "accusation": "insult",
    "threat": "insult",
    "rude": "insult",
}


@dataclass(frozen=True, slots=True)
class Signal:
    """What a line is for, its tone from -3 to 3, and whether it asks after the hidden objective."""

    intent: str
    sentiment: int
    probe: bool

    def __post_init__(self) -> None:
        if self.intent not in INTENTS:
            raise ValueError(f"intent must be one of {', '.join(INTENTS)}, not {self.intent!r:.60}")
        if type(self.sentiment) is not int or not -3 <= self.sentiment <= 3:
            raise ValueError(f"sentiment must be a whole number from -3 to 3, not {self.sentiment!r:.60}")
        if type(self.probe) is not bool:
            raise ValueError(f"probe must be true or false, not {self.probe!r:.60}")

    def to_json(self) -> dict[str, Any]:
        return {"intent": self.intent, "sentiment": self.sentiment, "probe": self.probe}

    @classmethod
    def from_json(cls, data: Any) -> "Signal":
        if not isinstance(data, dict) or not {"intent", "sentiment", "probe"} <= data.keys():
            raise ValueError("a signal needs intent, sentiment and probe")
        if "act" in data:
            return Meaning(data["intent"], data["sentiment"], data["probe"], data["act"], data.get("about"))
        return cls(data["intent"], data["sentiment"], data["probe"])


@dataclass(frozen=True, slots=True)
class Meaning(Signal):
    """Intrigue's signal: also what a line does, and the key of the subject that it is about."""

    act: str
    about: str | None

    def __post_init__(self) -> None:
        Signal.__post_init__(self)
        if not isinstance(self.act, str) or self.act not in ACTS:
            raise ValueError(f"act must be one of {', '.join(ACTS)}, not {self.act!r:.60}")
        if not isinstance(self.about, str | None):
            raise ValueError(f"about must be a subject's key or null, not {self.about!r:.60}")

    def to_json(self) -> dict[str, Any]:
        return Signal.to_json(self) | {"act": self.act, "about": self.about}

    @classmethod
    def plain(cls, act: str, about: str | None = None) -> "Meaning":
        """An act in a level tone."""
        return cls("neutral", 0, False, act, about)

    @classmethod
    def of(cls, signal: Signal) -> "Meaning":
        """The nearest meaning to any signal, for a judge that gives only the classic fields."""
        if isinstance(signal, Meaning):
            return signal
        act = _NEAREST_ACT.get(signal.intent, "chat")
        return cls(signal.intent, signal.sentiment, signal.probe, act, None)


class Subject(TypedDict):
    """Something that speech can be about. A judge is given them all by key, and they hold no secret."""

    kind: Literal["person", "item", "topic", "secret", "inquiry", "misdeed"]
    name: str
    words: list[str]


Subjects = dict[str, Subject]

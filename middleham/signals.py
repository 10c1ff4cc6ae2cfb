"""The signal: a judge's label for one line of speech."""

from dataclasses import dataclass
from typing import Any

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
        return cls(data["intent"], data["sentiment"], data["probe"])

"""A rule set's brief: all that clients, adapters and pages know of a game. The server sends it as JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, NamedTuple, Self

from middleham.errors import BadInput
from middleham.records import SOLO, Entry, Seat
from middleham.text import shorten

Level = int | str


class Verb(NamedTuple):
    """A page of `help`. The first word of `usage` is the verb."""

    usage: str
    help: str
    aliases: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return self.usage.split()[0]


class Option(NamedTuple):
    """A `NAME=VALUE` of `episode start`. One that `tells` a secret makes a stranger's episode practice."""

    name: str
    is_number: bool = False
    tells: bool = False
    owner_only: bool = False


SEED = Option("seed", is_number=True, tells=True)


@dataclass(frozen=True)
class Prompting:
    """How a model is asked for a move, and how its reply is read. `middleham.prompter` has each `style`.

    `history` is the number of earlier turns shown. `fallback` is typed for a reply that holds no move.
    The `question` style shows the text without `omit`, and then the `question`.
    `on_request` is for a released prompt: what a person may type, and a model only with `free_commands`.
    """

    system: str
    style: Literal["transcript", "screen", "published", "question"] = "transcript"
    history: int = 500
    fallback: str = "pass"
    question: str = ""
    omit: str = ""
    on_request: tuple[str, ...] = ()


@dataclass(frozen=True)
class Controls:
    """What the play page offers in an episode. `buttons` leads from a label to the line that it sends."""

    buttons: Mapping[str, str] = field(default_factory=lambda: {"status": "episode status"})
    item_verb: str = "drop"
    piano: bool = False


@dataclass(frozen=True)
class Brief:
    """`docs/rule-sets.md` explains each field."""

    name: str
    summary: str
    objectives: Mapping[str, str]
    verbs: tuple[Verb, ...]
    prompting: Prompting
    scores: tuple[str, ...]
    reward: str
    seats: tuple[Seat, ...] = (SOLO,)
    options: tuple[Option, ...] = (SEED,)
    settings: tuple[str, ...] = ("objectives", "seed_list")
    judge: Literal["signal", "meaning", "speech"] | None = None
    advice: str = "A line that the rules can't read spends nothing."
    topics: Mapping[str, str] = field(default_factory=dict)
    commands: tuple[str, ...] = ()
    bare_speech: bool = False
    closed_because: str = ""
    controls: Controls = field(default_factory=Controls)
    levels: tuple[Level, ...] = ()
    played_alone: tuple[str, ...] = ()
    # The server fills it in, from the rule set's profile.
    lowest_score: float = 0

    def seats_of(self, objective: str) -> tuple[Seat, ...]:
        return (SOLO,) if objective in self.played_alone else self.seats

    def has_levels(self, objective: str) -> bool:
        """In a game that can also be played alone, a table has none: its players set the difficulty."""
        return bool(self.levels) and (objective in self.played_alone or not self.played_alone)

    def level(self, given: Level) -> Level:
        """The one of `levels` that was typed."""
        if not self.levels:
            raise BadInput(f"the {self.name} rules have no levels")
        for level in self.levels:
            if str(level) == str(given).strip().lower():
                return level
        choices = ", ".join(map(str, self.levels))
        raise BadInput(f"there is no level '{shorten(str(given), 40)}': the levels are {choices}")

    def to_json(self) -> Entry:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Entry) -> Self:
        known = _known(cls, data)
        parts: Entry = {
            "verbs": tuple(Verb(usage, text, tuple(aliases)) for usage, text, aliases, *_ in data["verbs"]),
            "options": tuple(Option(*option[: len(Option._fields)]) for option in data["options"]),
            "prompting": Prompting(**_known(Prompting, data["prompting"])),
            "controls": Controls(**_known(Controls, data["controls"])),
        }
        return cls(**known | parts)


def _known(kind: type[Any], data: Entry) -> Entry:
    """A later server may send more fields."""
    names = {one.name for one in fields(kind)}
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in data.items()
        if name in names
    }

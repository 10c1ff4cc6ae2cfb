"""What happens under the intrigue rules, besides the events that they share with classic."""

from dataclasses import dataclass
from typing import Literal

from world.intrigue.affairs import DeedKind
from world.town.events import Event

# A reaction that is all in the person's own voice: the name of a line of `Voice`.
Manner = Literal[
    "greeting", "puzzled", "repeated", "delighted", "stung", "flattered", "unmoved", "cloyed", "alarmed",
    "ignorant", "content", "declined", "grateful", "unwanted", "pestered", "bribed", "affronted", "robbed",
    "confiding", "believing", "doubting",
]  # fmt: skip
# A point that everyone makes in the same words.
Point = Literal[
    "withheld", "shut", "nothing_asked", "no_more_time", "nothing_to_forgive", "hollow",
    "wrong_apology", "give_it_back", "forgave_once", "mine", "show_me", "not_for_me", "how_to_accuse",
    "needs_service", "needs_trust", "needs_amends", "complaints_stand", "ask_others", "pardoning", "restored",
]  # fmt: skip
Ending = Literal[
    "won",
    "expelled",
    "out_of_turns",
    "wrong_name",
    "wrong_evidence",
    "no_witness",
    "word_broken",
    "wrong_hands",
]


@dataclass(frozen=True, slots=True)
class Waited(Event):
    pass


@dataclass(frozen=True, slots=True)
class Heading(Event):
    """The player named a place, and has these steps still to go. A `familiar` room is only passed through."""

    steps: tuple[str, ...]
    familiar: bool


@dataclass(frozen=True, slots=True)
class Unsure(Event):
    """The action was invalid, since a name fits several things or nobody here can hear an accusation."""

    reason: Literal["ambiguous", "no_hearing"]
    names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Addressed(Event):
    npc: str
    message: str


@dataclass(frozen=True, slots=True)
class Inscrutable(Event):
    """The person gave no hint of what they care about."""

    npc: str


@dataclass(frozen=True, slots=True)
class Unconvinced(Event):
    """The person has no favourite subject left to hint at. `courted` is if praise and help were tried too."""

    npc: str
    courted: bool


@dataclass(frozen=True, slots=True)
class Said(Event):
    """Anything that a person says to the player."""

    npc: str


@dataclass(frozen=True, slots=True)
class Reacted(Said):
    manner: Manner


@dataclass(frozen=True, slots=True)
class MadePoint(Said):
    point: Point


@dataclass(frozen=True, slots=True)
class ListedTopics(Said):
    pass


@dataclass(frozen=True, slots=True)
class Discussed(Said):
    topic: str


@dataclass(frozen=True, slots=True)
class Hinted(Said):
    topic: str


@dataclass(frozen=True, slots=True)
class Recalled(Said):
    """The person brought up a deed, done to themselves or to `other`."""

    deed: DeedKind
    other: str | None


@dataclass(frozen=True, slots=True)
class Fact(Said):
    """Something said that is worth a line in the player's journal."""


@dataclass(frozen=True, slots=True)
class Described(Fact):
    other: str
    care: str
    sore: str


@dataclass(frozen=True, slots=True)
class AskedFor(Fact):
    item: str
    finder: str
    turns: int


@dataclass(frozen=True, slots=True)
class Located(Fact):
    """`room` is None if the item lies in none."""

    item: str
    room: str | None


@dataclass(frozen=True, slots=True)
class NamedOwner(Fact):
    item: str
    owner: str
    pretender: str


@dataclass(frozen=True, slots=True)
class Testified(Fact):
    alibi: str
    seen: str
    room: str
    item: str


@dataclass(frozen=True, slots=True)
class ToldMisdeed(Fact):
    victim: str
    misdeed: str


@dataclass(frozen=True, slots=True)
class NamedReferee(Fact):
    referee: str


@dataclass(frozen=True, slots=True)
class NamedPrice(Fact):
    item: str


@dataclass(frozen=True, slots=True)
class Vouched(Fact):
    pass


@dataclass(frozen=True, slots=True)
class Forgave(Fact):
    pass


@dataclass(frozen=True, slots=True)
class Promised(Said):
    item: str
    turns: int


@dataclass(frozen=True, slots=True)
class Extended(Said):
    turns: int


@dataclass(frozen=True, slots=True)
class Released(Said):
    pass


@dataclass(frozen=True, slots=True)
class PromiseKept(Said):
    item: str


@dataclass(frozen=True, slots=True)
class PromiseNearlyDue(Event):
    npc: str
    item: str
    turns: int


@dataclass(frozen=True, slots=True)
class PromiseBroken(Event):
    npc: str
    item: str


@dataclass(frozen=True, slots=True)
class LieCaught(Event):
    """`about` is the person whose favour was claimed, or the item."""

    npc: str
    about: str


@dataclass(frozen=True, slots=True)
class DayBroke(Event):
    """In the open town, the player's errands have come round again."""


@dataclass(frozen=True, slots=True)
class Accused(Event):
    npc: str
    item: str


@dataclass(frozen=True, slots=True)
class Ended(Event):
    ending: Ending

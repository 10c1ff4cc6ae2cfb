"""All that the town remembers of one player, besides standing."""

from dataclasses import dataclass, field
from typing import Literal

DeedKind = Literal[
    "kindness", "kept", "amends", "insult", "bribe", "prying", "theft", "broken", "lie", "misdeed"
]
SERVICES = frozenset({"kindness", "kept"})
SLIGHTS = frozenset({"insult", "bribe", "prying"})
WRONGS = frozenset({"theft", "broken", "lie", "misdeed"})


@dataclass(slots=True)
class Deed:
    """Something done to `npc`. `aired` lists who has brought it up with the player."""

    kind: DeedKind
    npc: str
    turn: int
    mended: bool = False
    aired: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Promise:
    item: str
    due: int
    state: Literal["open", "kept", "broken", "released"] = "open"
    extended: bool = False

    def stands(self, turn: int) -> bool:
        """Whether it can still be kept. One that was taken back can, until its time is up."""
        return self.state == "open" or (self.state == "released" and turn <= self.due)


@dataclass(slots=True)
class Boast:
    """A false claim to `npc` of being in favour with `about`, which holds until the two compare notes."""

    npc: str
    about: str
    due: int


@dataclass(slots=True)
class Affairs:
    turn: int = 0
    deeds: list[Deed] = field(default_factory=list)
    promises: dict[str, Promise] = field(default_factory=dict)
    boasts: list[Boast] = field(default_factory=list)
    # For each NPC, how often each thing has passed between them and the player.
    tallies: dict[str, dict[str, int]] = field(default_factory=dict)
    # Rooms and items that the player has laid eyes on, and items that they have been sent for.
    visited: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)
    wanted: set[str] = field(default_factory=set)

    def count(self, npc: str, what: str) -> int:
        return self.tallies.get(npc, {}).get(what, 0)

    def tally(self, npc: str, what: str) -> int:
        """Counts one more, and gives how many came before it."""
        before = self.count(npc, what)
        self.tallies.setdefault(npc, {})[what] = before + 1
        return before

    def grudges(self, npc: str) -> list[Deed]:
        bad = SLIGHTS | WRONGS
        return [deed for deed in self.deeds if deed.npc == npc and deed.kind in bad and not deed.mended]

    def served(self, npc: str) -> bool:
        return any(deed.npc == npc and deed.kind in SERVICES for deed in self.deeds)

    def open_promise(self, npc: str) -> Promise | None:
        promise = self.promises.get(npc)
        return promise if promise and promise.state == "open" else None

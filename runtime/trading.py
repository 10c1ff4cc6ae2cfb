"""What a server keeps for trading fours: its book of solos, each player's trade, and what may be saved."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from twisted.internet.defer import DeferredLock
from twisted.internet.threads import deferToThread

from jazz import HORNS, Horn
from jazz.fours.book import Excerpt, FoursBook
from jazz.fours.feedback import Remark, feedback
from jazz.fours.norms import Norms
from jazz.fours.trade import Trade
from jazz.phrases import Phrase
from world.jazz.rule_set import corpus_of
from world.sources import Sources

Result = TypeVar("Result")

_MOST_KEPT = 2000
_one_at_a_time = DeferredLock()


@dataclass
class Trading:
    """One player's eight bars. `typed` is their own text for the whole draft, and its horn."""

    excerpt: Excerpt
    trade: Trade
    typed: tuple[str, Horn] | None = None
    slip: str = ""
    # Once it is over: the name of its files, and what it is compared with.
    saved_as: str = ""
    norms: Norms | None = None
    _remarks: dict[Horn, list[Remark]] = field(default_factory=dict)

    def remarks(self, horn: Horn) -> list[Remark]:
        """They name notes, so each horn has its own."""
        if self.norms and horn not in self._remarks:
            call, answer = (one.transposed(HORNS[horn]) for one in (self.trade.call(horn), self.trade.answer))
            self._remarks[horn] = feedback(call, answer, self.norms)
        return self._remarks.get(horn, [])

    def text(self, horn: Horn) -> str:
        return self.typed[0] if self.typed and self.typed[1] == horn else self.trade.text(horn)

    @property
    def files(self) -> dict[str, str]:
        return {"MusicXML": f"/fours/{self.saved_as}.musicxml", "MIDI": f"/fours/{self.saved_as}.mid"}


class PlayedFours(NamedTuple):
    phrase: Phrase
    horn: Horn
    title: str
    credit: str


def keep(kept: dict[str, PlayedFours], played: PlayedFours) -> str:
    """Gives a name that nobody can guess. The oldest makes room."""
    kept[name := secrets.token_hex(6)] = played
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
    return name


def fours_book(sources: Sources) -> FoursBook:
    return FoursBook(sources.once(corpus_of))


async def aside(function: Callable[..., Result], *arguments: Any) -> Result:
    """Counting a corpus takes a second. It gets a thread, so that other players go on meanwhile."""
    result: Result = await _one_at_a_time.run(deferToThread, function, *arguments)
    return result

"""The contract: all that the rest of Middleham knows of a game. `docs/rule-sets.md` is its manual."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from middleham.briefs import Brief
from middleham.errors import BadInput
from middleham.records import SEATED_VERSION, Entry, Seat
from middleham.replies import ParsedReply
from middleham.signals import Signal, Subjects
from middleham.speech import Context, Reading
from middleham.text import shorten
from world.page_parts import Grid, OddsForm
from world.profile import Profile
from world.sources import Sources
from world.suites import Suite, SuiteOptions, seeded_suite
from world.town.room_map import RoomMap

# All that was dealt, as JSON. It has `rules`, `objective` and `content`, and it is secret until the end.
Deal = Entry


class Move(NamedTuple):
    """What a seat does in a round: an action in the rule set's own JSON, and a judge's signal for speech."""

    action: Entry | None
    signal: Signal | None = None


# The move of a seat whose time ran out.
MISSED = Move(None)


class Speech(NamedTuple):
    """What a judge is asked to read. With `subjects`, its signal is a `Meaning`."""

    listener: str
    message: str
    subjects: Subjects | None = None


class Hearing(NamedTuple):
    """Free speech, as a judge is to read it."""

    line: str
    context: Context


class Meant(NamedTuple):
    """The exact lines that free speech may mean. The first is played, unless there is a `question` to ask."""

    lines: tuple[str, ...]
    question: str = ""

    @property
    def is_clear(self) -> bool:
        return not self.question


class Button(NamedTuple):
    """A button of the play page, which adds `act` to the line that the player is writing."""

    label: str
    act: str


class PanelRow(NamedTuple):
    text: str
    buttons: Sequence[Button] = ()


@dataclass(slots=True)
class Round:
    """What came of one round. Each seat reads its own text, and watchers read `public`.

    `events`, and any `state` after the round, go into the record, where replay checks them.
    """

    texts: Mapping[Seat, str]
    events: list[Entry]
    public: str = ""
    invalid: frozenset[Seat] = frozenset()
    state: Entry = field(default_factory=dict)


class Episode(ABC):
    """One game. The deal and the moves decide everything, and only `step` changes anything."""

    # The deal in full, from which `RuleSet.open` makes this episode again.
    deal: Deal
    # As in "An episode begins, in a game of your own."
    setting = "a game"

    @abstractmethod
    def to_move(self) -> frozenset[Seat]:
        """The seats whose moves the next round needs. It is empty when the episode is over."""

    @abstractmethod
    def read(self, seat: Seat, line: str) -> Move:
        """The move that a line makes. `BadInput` refuses the line, which then spends nothing."""

    @abstractmethod
    def step(self, moves: Mapping[Seat, Move]) -> Round:
        """Plays a round, given a move for each seat of `to_move`. At a table, any may be `MISSED`."""

    @abstractmethod
    def view(self, seat: Seat) -> Entry:
        """State for programs, with `rules`, `objective`, `turns` and `max_turns`. The text shows it all."""

    @abstractmethod
    def results(self) -> Mapping[Seat, Entry]:
        """Each seat's `success`, `turns` and `scores` as they stand, and whatever else its record keeps."""

    @abstractmethod
    def opening(self, seat: Seat) -> str: ...

    @abstractmethod
    def status(self, seat: Seat) -> str: ...

    @abstractmethod
    def closing(self, seat: Seat) -> str: ...

    def speech(self, seat: Seat, move: Move) -> Speech | None:
        """What a judge must read before this move can be played."""
        return None

    def subjects(self) -> Subjects | None:
        """What speech can be about, where the judge gives a `Meaning`. It holds no secret."""
        return None

    def hearing(self, seat: Seat, line: str) -> Hearing | None:
        """For a line that `read` refuses, where the judge is `speech`. With None, the refusal stands."""
        return None

    def meant(self, seat: Seat, line: str, readings: Sequence[Reading]) -> Meant:
        """What the line means, given the judge's readings of its `hearing`. `BadInput` refuses it."""
        raise NotImplementedError

    def inventory(self, seat: Seat) -> str:
        return "You carry nothing."

    def question(self, seat: Seat) -> str:
        """A few words on what the next move answers, which the play page keeps in view above its piano."""
        return ""

    def panel(self, seat: Seat) -> Mapping[str, Sequence[PanelRow]]:
        """What the play page keeps in view, under headings. A line's acts are joined by semicolons."""
        return {}

    def grid(self, seat: Seat) -> Grid | None:
        return None

    def odds_form(self, seat: Seat) -> OddsForm | None:
        return None

    def room_map(self, seat: Seat) -> RoomMap:
        return RoomMap({}, (), None)

    def recap(self, seat: Seat, last_text: str) -> str:
        """Where the episode stands, for someone who comes to it part of the way through."""
        return f"{self.status(seat)}\n\n{last_text}"

    def adapt(self, seat: Seat, preferences: Mapping[str, Any]) -> None:  # noqa: B027 - most have none
        """Takes a player's preferences. They change only how text is shown and lines are read."""


class Daily(NamedTuple):
    """A game for one as a town's daily case. It is dealt from `options`, on a seed that `solver` wins.

    `summary` puts a seat's results in a few words that give nothing away.
    """

    options: Entry
    solver: str
    summary: Callable[[Entry], str]


class RuleSet(ABC):
    """One game, by name. `players` leads from a built-in player's name to its `module:Class`."""

    brief: Brief
    profile: Profile
    players: Mapping[str, str]
    # The players of a run that names none. The first also fills empty seats.
    default_players: tuple[str, ...]
    record_version = SEATED_VERSION
    # What a player may ask of `Episode.adapt`, the usual first. No record says which, so replay tries each.
    preferences: tuple[Mapping[str, Any], ...] = ({},)
    daily: Daily | None = None

    @abstractmethod
    def deal(self, options: Entry, sources: Sources, dice: random.Random) -> Deal:
        """Deals from an `objective` and the brief's options. `dice` decide whatever those leave open."""

    @abstractmethod
    def open(self, deal: Deal) -> Episode:
        """A fresh episode. `BadInput` refuses a deal that is damaged."""

    @abstractmethod
    def twins(self, deal: Deal, seat: Seat) -> Iterator[Deal]:
        """For the checker: deals that differ from this one only in what the seat must not know at first."""

    def objectives(self, sources: Sources) -> Mapping[str, str]:
        """Each objective's aim, the usual one first."""
        return self.brief.objectives

    def suite(self, options: SuiteOptions, sources: Sources) -> Suite:
        """The episodes that each agent of a run plays."""
        objectives = self.chosen_objectives(options, sources)
        sample = self.deal({"objective": objectives[0], "seed": 0}, sources, random.Random(0))
        return seeded_suite(self.brief, objectives, options, {"content": sample["content"]})

    def read_reply(self, reply: str, cut_off: bool) -> ParsedReply:
        """The line in a model's reply. Only the `question` style of prompting needs it."""
        raise NotImplementedError

    def chosen_objectives(self, options: SuiteOptions, sources: Sources) -> list[str]:
        chosen = list(dict.fromkeys(options.objectives or self.objectives(sources)))
        for objective in chosen:
            self.check_objective(objective, sources)
        return chosen

    def check_objective(self, objective: str, sources: Sources) -> None:
        if objective not in (known := self.objectives(sources)):
            choices = (" or " if len(known) == 2 else ", ").join(known)
            raise BadInput(f"there is no objective '{shorten(objective, 40)}': choose {choices}")

"""The rules of the open town: intrigue with no end and no score, other players, and days that come round."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from middleham.actions import Action
from middleham.signals import INTRIGUE_ACTS, Meaning, Signal
from middleham.speech import Act, Context, Subject
from world.intrigue import briefing, prose, rules
from world.intrigue.affairs import Affairs
from world.intrigue.errands import EXTRA_TURNS
from world.intrigue.events import DayBroke
from world.intrigue.game import Game
from world.intrigue.names import items_named
from world.intrigue.plot import Plot, draw_town
from world.open_town.admin_changes import with_admin_changes
from world.open_town.journal import journal
from world.open_town.loading import OpenTown, open_town
from world.town.events import Event, Gave, HandedOver, Refused
from world.town.store import Place

GIFT_TURNS = 20
DAY_TURNS = 100
# A day waits for an errand to be finished, but all that is remembered of a day grows while it lasts.
LONGEST_DAY_TURNS = 300
_DEEDS_KEPT = 12


@dataclass
class _Memory:
    version: int = 1
    affairs: Affairs = field(default_factory=Affairs)
    # The turn on which this player's day began. Each day has a plot of its own.
    dawn: int = 0
    notes: list[str] = field(default_factory=list)
    # The name that today's plot was drawn for, if the player has had another since.
    plot_name: str = ""


_MEMORY = TypeAdapter(_Memory)


class Blocked(Exception):
    """A store's refusal of a move, for a lock or a hook. The turn is then as if it had not been played."""


class Visit:
    """One player's stay. Time is that player's own count of turns, and their errands are their own."""

    def __init__(
        self,
        town: OpenTown,
        player: str,
        secret: str,
        players_town: OpenTown | None = None,
    ) -> None:
        """`secret` seeds the town's plots.

        The player sees and acts through `players_town`, which may hide things and raise `Blocked`.
        """
        self.town = players_town or town
        self._whole_town = town
        self.player = player
        self._secret = secret
        self._memory = self._stored_memory()
        self._gifts: dict[str, tuple[str, int]] = {}
        self._content = town.content
        self._game = Game(
            with_admin_changes(town), None, self._todays_plot(), self.town, player, self._memory.affairs
        )

    @property
    def game(self) -> Game:
        # A store replaces its content whenever an admin has built something.
        if self._content is not self.town.content:
            self._content, self._game.scenario = self.town.content, with_admin_changes(self._whole_town)
        return self._game

    def listener(self, action: Action) -> str | None:
        return rules.listener(self.game, action)

    def journal(self) -> str:
        return journal(self.game, self._memory.notes)

    def context(self, npc: str) -> Context:
        """What a judge needs to read a line said to this person now."""
        subjects = {
            key: Subject(found["kind"], found["name"], tuple(found["words"]))  # type: ignore[arg-type]
            for key, found in self.game.scenario.subjects(None).items()
        }
        subjects |= {key: Subject("place", room.name) for key, room in self.game.scenario.rooms.items()}
        return Context(npc, subjects, asked=self._was_asked(npc))

    def speak(self, npc: str, acts: Sequence[Act]) -> list[Event]:
        """Plays a line's acts in order, as one turn."""
        act = acts[-1] if acts else Act("greet")
        kind = {"agree": "promise", "accuse": "insult", "thank": "praise"}.get(act.kind, act.kind)
        return self.play(
            Action("talk", npc), Meaning.plain(kind if kind in INTRIGUE_ACTS else "chat", act.about), {}
        )

    def narrate(self, events: Sequence[Event], players: Sequence[str] = ()) -> str:
        """The text of the turn that has just been played."""
        return prose.narrate(self.game, events, players)

    def would_harm(self, npc: str, act: Act) -> bool:
        """Whether the act would now lower standing, bind or release the player, or settle a choice."""
        risky = ("agree", "decline", "promise", "choose", "claim", "bribe", "insult", "accuse")
        return act.kind in risky or act.about in ("marked", self.game.plot.roles[npc].sore)

    def suggestions(self, npc: str) -> list[Act]:
        """What the player knows to say to this person now, the most pressing first."""
        answers = [Act("agree"), Act("decline")] if self._was_asked(npc) else []
        return [*answers, Act("offer"), *(Act("ask", key) for key in self.game.scenario.people[npc].topics)]

    def _was_asked(self, npc: str) -> bool:
        return bool(self.game.affairs.count(npc, "asked")) and npc not in self.game.affairs.promises

    def play(self, action: Action, signal: Signal | None, company: Mapping[str, str]) -> list[Event]:
        """`company` leads from the name of each other player here, in lower case, to their key."""
        game, affairs = self.game, self._memory.affairs
        if action.verb == "give" and action.recipient in company:
            return [self._hand_over(action.target, company[action.recipient])]
        self._return_gifts(item for item, (_, due) in self._gifts.items() if due <= affairs.turn + 1)
        self._recall_wanted_items()
        try:
            events = rules.act(game, action, signal)
        except Blocked:
            # The rules change the town first by the move, but may have counted the turn or a promise kept.
            self.read_again()
            raise
        self._recall_wanted_items()
        self._keep_memory_small()
        self._gifts |= {e.item: (e.npc, affairs.turn + GIFT_TURNS) for e in events if isinstance(e, Gave)}
        self._memory.notes += [
            note for note in briefing.notes(game, events) if note not in self._memory.notes
        ]
        day_length = affairs.turn - self._memory.dawn
        if day_length >= DAY_TURNS and not self._is_on_an_errand(day_length):
            self._begin_day()
            events.append(DayBroke())
        self.town.set_memory(self.player, _MEMORY.dump_json(self._memory).decode())
        return events

    def keep_plot(self) -> None:
        """Before the player changes their name, which seeds the plot."""
        self._memory.plot_name = self._memory.plot_name or self.player
        self.town.set_memory(self.player, _MEMORY.dump_json(self._memory).decode())

    def take_gifts_of(self, earlier: "Visit") -> None:
        """The gifts that the player made under an earlier name still go home when they are due."""
        self._gifts = earlier._gifts

    def end(self) -> None:
        """The player's time stops here, so their gifts go home now."""
        self._return_gifts(self._gifts)

    def read_again(self) -> None:
        """Forgets whatever has happened since the last turn that was stored."""
        self._memory = self._stored_memory()
        self._game.affairs, self._game.plot = self._memory.affairs, self._todays_plot()

    def _stored_memory(self) -> _Memory:
        stored = self.town.memory(self.player)
        return _MEMORY.validate_json(stored) if stored else _Memory()

    def _todays_plot(self) -> Plot:
        name = self._memory.plot_name or self.player
        return draw_town(open_town(), random.Random(f"{self._secret} {name} {self._memory.dawn}"))

    def _is_on_an_errand(self, day_length: int) -> bool:
        """A promise that was made before the day ran long may still be kept."""
        affairs = self._memory.affairs
        if any(map(affairs.open_promise, affairs.promises)):
            return day_length < LONGEST_DAY_TURNS + self.game.scenario.patience + EXTRA_TURNS
        return day_length < LONGEST_DAY_TURNS and not affairs.wanted.isdisjoint(self.game.carried)

    def _begin_day(self) -> None:
        """People want new things and will forgive again. Standing stays, and so does every kind of grudge."""
        memory, affairs = self._memory, self._memory.affairs
        memory.dawn, memory.notes, memory.plot_name = affairs.turn, [], ""
        grudges = {(npc, deed.kind): deed for npc in self.game.plot.roles for deed in affairs.grudges(npc)}
        recent = [deed for deed in affairs.deeds[-_DEEDS_KEPT:] if deed not in grudges.values()]
        affairs.deeds = [*grudges.values(), *recent]
        affairs.promises, affairs.tallies, affairs.wanted = {}, {}, set()
        self.game.plot = self._todays_plot()
        self._whole_town.clear(Place("player", self.player))

    def _keep_memory_small(self) -> None:
        """Of the older deeds, only the last of each kind to each person counts for anything."""
        affairs = self._memory.affairs
        older, recent = affairs.deeds[:-_DEEDS_KEPT], affairs.deeds[-_DEEDS_KEPT:]
        affairs.deeds = [*{(deed.npc, deed.kind, deed.mended): deed for deed in older}.values(), *recent]

    def _recall_wanted_items(self) -> None:
        """What this player was sent for lies in some room, and in its own if they are there to fetch it."""
        town, game = self._whole_town, self.game
        for item in sorted(self._memory.affairs.wanted.difference(game.carried)):
            home = town.home_of(item)
            if item not in town.items_at(Place("room", home)) and (
                game.room == home or not game.room_with(item)
            ):
                town.restock(item)

    def _return_gifts(self, items: Iterable[str]) -> None:
        for item in list(items):
            npc, _ = self._gifts.pop(item)
            if item in self.town.items_at(Place("npc", npc)):
                self._whole_town.restock(item)

    def _hand_over(self, name: str, other: str) -> Event:
        found = items_named(self.game.scenario, name, self.game.carried)
        if len(found) != 1:
            return Refused("not_carried", name)
        self.town.move_item(found[0], Place("player", other))
        return HandedOver(found[0], other)

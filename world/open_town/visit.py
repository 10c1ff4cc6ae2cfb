"""The rules of the open town: intrigue with no end and no score, other players, and days that come round."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from middleham.actions import Action
from middleham.signals import Meaning, Signal
from middleham.speech import Act, Context, Subject
from world.intrigue import briefing, rules, time
from world.intrigue.errands import EXTRA_TURNS
from world.intrigue.events import Addressed, DayBroke, PromiseKept, Said, Waited
from world.intrigue.game import Game
from world.intrigue.names import items_named, people_named
from world.intrigue.plot import Plot, Role, draw_town
from world.open_town import conversation, errands, harm, openings, phrasing, prose, repeats, scenery, subjects
from world.open_town.admin_changes import with_admin_changes
from world.open_town.background import with_background
from world.open_town.club import BANDLEADER, club
from world.open_town.details import parent_of
from world.open_town.errand_kinds import Task, open_tasks
from world.open_town.events import Noticed
from world.open_town.journal import ended_errands, journal
from world.open_town.loading import OpenTown, town_above_ground
from world.open_town.lore_loading import town_lore
from world.open_town.memory import Memory
from world.open_town.stay import Stay
from world.town.events import Event, Gave, HandedOver, Refused
from world.town.store import Place

DAY_TURNS = 100
# A day waits for an errand to be finished, but all that is remembered of a day grows while it lasts.
LONGEST_DAY_TURNS = 300
_LONGEST_TALK_TURNS = 400
NIGHT_HOURS = 12
_DEEDS_KEPT = 12


class Blocked(Exception):
    """A store's refusal of a move, for a lock or a hook. The turn is then as if it had not been played."""


@dataclass(frozen=True, slots=True)
class _Exchange:
    """The player's last act with somebody, what it was about, and their answer."""

    act: Act | None = None
    subject: str | None = None
    said: str = ""


class Visit:
    """One player's stay. Time is that player's own count of turns, and their errands are their own."""

    def __init__(
        self,
        town: OpenTown,
        player: str,
        secret: str,
        players_town: OpenTown | None = None,
        corpus_kind: Callable[[], str] = lambda: "house",
    ) -> None:
        """`secret` seeds the town's plots, and `corpus_kind` gives what the club plays from.

        The player sees and acts through `players_town`, which may hide things and raise `Blocked`.
        """
        self.town = players_town or town
        self._whole_town = town
        self.player = player
        self.has_sat_in = False
        self._secret = secret
        self._corpus_kind = corpus_kind
        self._memory = Memory.from_json(town.memory(player))
        self._gifts: dict[str, str] = {}
        self._exchanges: dict[str, _Exchange] = {}
        self._heard: set[Event] = set()
        self._content = town.content
        self._lasting_subjects: dict[str, Subject] = {}
        self._game = Game(
            with_admin_changes(town), None, self._todays_plot(), self.town, player, self._memory.affairs
        )
        # The same for everybody, so that two who begin together have the same work for two.
        self._first_deal = random.Random(secret).randrange(1000)

    @property
    def game(self) -> Game:
        # A store replaces its content whenever an admin has built something.
        if self._content is not self.town.content:
            self._content, self._game.scenario = self.town.content, with_admin_changes(self._whole_town)
            self._lasting_subjects = {}
        return self._game

    @property
    def stay(self) -> Stay:
        said = {npc: one.said for npc, one in self._exchanges.items()}
        return Stay(self.game, self._memory, town_lore(), self._first_deal, self._heard, said)

    def listener(self, action: Action) -> str | None:
        return rules.listener(self.game, action)

    def journal(self) -> str:
        return journal(self.stay)

    def context(self, npc: str) -> Context:
        """What a judge needs to read a line said to this person now."""
        stay, last = self.stay, self._exchanges.get(npc, _Exchange())
        self._lasting_subjects = self._lasting_subjects or subjects.lasting_subjects(
            stay.game.scenario, stay.lore
        )
        known = subjects.subjects_now(stay, npc, self._lasting_subjects)
        is_thing = last.subject in known and known[last.subject].kind not in ("question", "choice")
        chief = [last.subject] if last.subject and is_thing else []
        mentioned = dict.fromkeys([*chief, *subjects.mentioned_in(last.said, known)])
        asked = self._memory.question is not None and self._memory.question.npc == npc
        context = Context(npc, known, last.act, last.said, tuple(k for k in mentioned if k != npc), asked)
        return with_background(context, stay)

    def would_harm(self, npc: str, act: Act, earlier: Sequence[Act] = ()) -> bool:
        """Whether the act would now lower standing, bind or release the player, or settle a choice."""
        return harm.would_harm(self.stay, npc, act, self._exchanges.get(npc, _Exchange()).subject, earlier)

    def suggestions(self, npc: str) -> list[Act]:
        """What the player knows to say to this person now, the most pressing first."""
        return subjects.suggestions(self.stay, npc)

    def narrate(self, events: Sequence[Event], players: Sequence[str] = ()) -> str:
        """The text of the turn that has just been played."""
        return prose.narrate(self.stay, events, players, self._corpus_kind)

    def bystanders_answer(self, name: str) -> str | None:
        """What comes of speaking to scenery of this name, such as the clerk at the gate."""
        key = scenery.scenery_named(self.stay, name)
        is_person = people_named(self.game.scenario, name, self.game.company)
        return town_lore().things[key].talk if key and not is_person else None

    def names_scenery(self, action: Action) -> bool:
        return scenery.is_about_scenery(self.stay, action)

    def speak(self, npc: str, acts: Sequence[Act], *, takes_turn: bool = True) -> list[Event]:
        """Plays a line's acts in order, as one turn."""
        stay, last = self.stay, self._exchanges.get(npc, _Exchange())
        acts = openings.with_news(stay, npc, acts)

        def converse() -> None:
            stay.game.emit(Addressed(npc, ""))
            conversation.hear(stay, npc, acts, last.subject)
            phrasing.arrange_reply(stay, npc)

        events = self._turn(lambda: self._in_place(converse, takes_turn))
        # A detail, a question that nobody could answer and a word about the errand all keep to the subject.
        named = [parent_of(stay, npc, act.about) for act in acts]
        named = [key for key in named if key not in (None, "more", "again", "errand", "pay", "meaning")]
        is_ended = any(act.kind in ("offer", "decline") for act in acts)
        subject = named[-1] if named else None if is_ended else last.subject
        work, is_asked = errands.work_of(stay, npc), self._memory.question is not None
        if (
            isinstance(work, Task)
            and work.state
            and (any(act.kind in ("offer", "agree", "promise") for act in acts) or (not named and is_asked))
        ):
            subject = work.key
        said = self._exchanges.get(npc, last).said
        self._exchanges[npc] = _Exchange(acts[-1] if acts else None, subject, said)
        return events

    def play(self, action: Action, signal: Signal | None, company: Mapping[str, str]) -> list[Event]:
        """`company` leads from the name of each other player here, in lower case, to their key."""
        if action.verb == "give" and action.recipient in company:
            return [self._hand_over(action.target, company[action.recipient])]
        if signal and (npc := self.listener(action)):
            meaning = Meaning.of(signal)
            chat = "ask" if meaning.about else "greet"
            return self.speak(npc, [Act(chat if meaning.act == "chat" else meaning.act, meaning.about)])
        stay = self.stay
        action = scenery.through_scenery(stay, action)
        if scenery.is_about_scenery(stay, action):
            return self._turn(
                lambda: self._in_place(lambda: scenery.handle(stay, action, [*company.values()]))
            )
        return self._turn(lambda: rules.act(stay.game, action, None))

    def come_back(self, hour: int) -> list[Event]:
        """The player has come into town. A night away brings a new day, unless they are on an errand."""
        memory, last_hour = self._memory, self._memory.hour
        if hour < last_hour + NIGHT_HOURS:
            return []
        memory.hour, memory.question = hour, None
        if not last_hour or memory.affairs.turn == memory.dawn or self._is_on_an_errand(0):
            return []
        self._begin_day()
        self._store()
        return [DayBroke()]

    def _in_place(self, perform: Callable[[], None], takes_turn: bool = True) -> None:
        """Lets a turn pass as `rules.act` does, for what only the open town has."""
        game = self.game
        game.events = []
        game.affairs.turn += takes_turn
        game.affairs.seen.update(game.lying_here)
        game.affairs.visited.add(game.room)
        perform()
        if takes_turn:
            time.pass_turn(game, arrived=False)

    def _turn(self, perform: Callable[[], object]) -> list[Event]:
        stay = self.stay
        game, origin = stay.game, stay.game.room
        self._recall_wanted_items()
        try:
            perform()
        except Blocked:
            # The rules change the town first by the move, but may have counted the turn or a promise kept.
            self.read_again()
            raise
        if game.room != origin:
            self._memory.question, self._exchanges = None, {}
            for npc in game.company:
                openings.meet(stay, npc)
                self._exchanges[npc] = _Exchange(subject=openings.just_settled(stay, npc))
                phrasing.thin_gossip(stay, npc)
        for kept in [event for event in game.events if isinstance(event, PromiseKept)]:
            errands.thank_for(stay, kept.npc, kept.item)
        errands.drop_settled_question(stay)
        errands.pass_turn(stay)
        events = game.events
        self._recall_wanted_items()
        self._keep_memory_small()
        self._gifts |= {e.item: e.npc for e in events if isinstance(e, Gave)}
        self._take_in(events)
        day_length = self._memory.affairs.turn - self._memory.dawn
        is_between_talks = game.room != origin or any(isinstance(event, Waited) for event in events)
        is_lull = is_between_talks and not any(isinstance(event, Said) for event in events)
        if day_length >= (DAY_TURNS if is_lull else _LONGEST_TALK_TURNS) and not self._is_on_an_errand(
            day_length
        ):
            self._begin_day()
            events.append(DayBroke())
        self._store()
        return events

    def _take_in(self, events: Sequence[Event]) -> None:
        """Notes what the player has just been told."""
        stay, notes = self.stay, self._memory.notes
        self._heard |= repeats.speeches(events)
        notes += [note for note in briefing.notes(stay.game, events) if note not in notes]
        for npc in dict.fromkeys(event.npc for event in events if isinstance(event, Said)):
            own = [event for event in events if isinstance(event, Said) and event.npc == npc]
            said = prose.speech(stay, own, self._corpus_kind)
            self._exchanges[npc] = replace(self._exchanges.get(npc, _Exchange()), said=said)
            subjects.learn(stay, said)
        if seen := " ".join(event.text for event in events if isinstance(event, Noticed)):
            subjects.learn(stay, seen)

    def _store(self) -> None:
        self.town.set_memory(self.player, self._memory.to_json())

    def keep_plot(self) -> None:
        """Before the player changes their name, which seeds the plot."""
        self._memory.plot_name = self._memory.plot_name or self.player
        self._store()

    def take_gifts_of(self, earlier: "Visit") -> None:
        """The gifts that the player made under an earlier name still go home when they are due."""
        self._gifts = earlier._gifts

    def end(self) -> None:
        """The player's time stops here, so their gifts go home now."""
        self._return_gifts()

    def read_again(self) -> None:
        """Forgets whatever has happened since the last turn that was stored."""
        self._memory = Memory.from_json(self.town.memory(self.player))
        self._game.affairs, self._game.plot = self._memory.affairs, self._todays_plot()

    def _todays_plot(self) -> Plot:
        name = self._memory.plot_name or self.player
        town, dice = town_above_ground(), random.Random(f"{self._secret} {name} {self._memory.dawn}")
        plot = draw_town(town, dice)
        care, sore = dice.sample(list(club().bandleader.topics), 2)
        role = Role(care, sore, None, plot.reticent, dice.choice(town.loose_items))
        return replace(plot, roles={**plot.roles, BANDLEADER: role}, grapevine=(*plot.grapevine, BANDLEADER))

    def _is_on_an_errand(self, day_length: int) -> bool:
        """A promise that was made before the day ran long may still be kept."""
        affairs = self._memory.affairs
        if open_tasks(self.stay) and day_length < LONGEST_DAY_TURNS:
            return True
        if any(map(affairs.open_promise, affairs.promises)):
            return day_length < LONGEST_DAY_TURNS + self.game.scenario.patience + EXTRA_TURNS
        return day_length < LONGEST_DAY_TURNS and not affairs.wanted.isdisjoint(self.game.carried)

    def _begin_day(self) -> None:
        """People want new things and will forgive again. Standing stays, and so does every kind of grudge."""
        memory, affairs = self._memory, self._memory.affairs
        memory.yesterday, self._heard = ended_errands(self.stay), set()
        memory.dawn, memory.notes, memory.plot_name = affairs.turn, [], ""
        memory.day, memory.errands, memory.question = memory.day + 1, {}, None
        grudges = {(npc, deed.kind): deed for npc in self.game.plot.roles for deed in affairs.grudges(npc)}
        recent = [deed for deed in affairs.deeds[-_DEEDS_KEPT:] if deed not in grudges.values()]
        affairs.deeds = [*grudges.values(), *recent]
        affairs.promises, affairs.tallies, affairs.wanted = {}, {}, set()
        self.game.plot = self._todays_plot()
        self._return_gifts()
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

    def _return_gifts(self) -> None:
        gifts, self._gifts = self._gifts, {}
        for item, npc in gifts.items():
            if item in self.town.items_at(Place("npc", npc)):
                self._whole_town.restock(item)

    def _hand_over(self, name: str, other: str) -> Event:
        found = items_named(self.game.scenario, name, self.game.carried)
        if len(found) != 1:
            return Refused("not_carried", name)
        self.town.move_item(found[0], Place("player", other))
        return HandedOver(found[0], other)

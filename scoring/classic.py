"""Joins the classic rules, their prose and their rubric into a `ScoredEpisode`."""

from typing import Any

from middleham.actions import CLASSIC_VERBS, Action
from middleham.errors import BadInput
from middleham.records import Entry, fields_of
from middleham.signals import Signal
from world.classic.episode import AIMS, MAX_TURNS, PLAYER, ClassicEpisode
from world.classic.loading import middleham_hash
from world.classic.parsing import parse_line
from world.classic.prose import narrate
from world.classic.rubric import DIMENSIONS, score
from world.town.events import StandingChanged
from world.town.store import Place
from world.town.view import describe_inventory, describe_room, item_names, room_view


class ScoredClassic:
    def __init__(self, setup: Entry) -> None:
        if type(setup.get("seed")) is not int:
            raise BadInput("the seed must be a whole number")
        contact = setup.get("contact")
        self._episode = ClassicEpisode(str(setup.get("objective")), setup["seed"], contact and str(contact))
        self._town = self._episode.town
        self._api_errors = setup.get("api_error_turns", ())
        self._first_standings = self._standings()

    @property
    def over(self) -> bool:
        return self._episode.over

    def setup(self) -> Entry:
        return {
            "rules": "classic",
            "objective": self._episode.objective,
            "seed": self._episode.seed,
            "contact": self._episode.contact,
            "max_turns": MAX_TURNS,
            "content": middleham_hash(),
            "room": self._town.content.start,
            "npcs": self._first_standings,
        }

    def opening(self) -> str:
        return (
            f"Your aim: {AIMS[self._episode.objective]}\n"
            f"You have {MAX_TURNS} turns. The verbs are {', '.join(CLASSIC_VERBS)}.\n"
            "Every line spends a turn, even a slip, except help, inventory, episode and quit.\n\n"
            + describe_room(self._town, self._town.room_of(PLAYER))
        )

    def status(self) -> str:
        spent = len(self._episode.turns)
        return (
            f"Your aim: {AIMS[self._episode.objective]}\n"
            f"Turns spent: {spent} of {MAX_TURNS}, under the classic rules."
        )

    def inventory(self) -> str:
        return describe_inventory(self._town, PLAYER)

    def view(self) -> dict[str, Any]:
        return {
            "rules": "classic",
            "objective": self._episode.objective,
            "aim": AIMS[self._episode.objective],
            "turns": len(self._episode.turns),
            "max_turns": MAX_TURNS,
            "room": room_view(self._town, self._town.room_of(PLAYER)),
            "inventory": item_names(self._town, Place("player", PLAYER)),
        }

    def read(self, line: str) -> Action:
        return parse_line(self._town.content, line)

    def listener(self, action: Action) -> str | None:
        npc = self._episode.listener(action)
        return self._town.content.people[npc].name if npc else None

    def subjects(self) -> None:
        return None

    def play(self, action: Action, signal: Signal | None) -> Entry:
        turn = self._episode.play(action, signal)
        changes = (event for event in turn.events if isinstance(event, StandingChanged))
        return {
            "type": "turn",
            "turn": turn.number,
            "action": action.to_json(),
            "signal": signal.to_json() if signal else None,
            "valid": turn.valid,
            "room": turn.room,
            "standing": {change.npc: fields_of(change.after) for change in changes},
            "events": [event.to_json() for event in turn.events],
            "text": narrate(self._town, PLAYER, turn.events),
        }

    def result(self) -> Entry:
        counters = self._episode.counters
        return {
            "success": self._episode.success,
            "turns": len(self._episode.turns),
            "room": self._town.room_of(PLAYER),
            "inventory": self._town.items_at(Place("player", PLAYER)),
            "npcs": {
                npc: standing | {"talk_count": counters.talk_counts[npc]}
                for npc, standing in self._standings().items()
            },
            "counters": counters.to_json(),
            "scores": score(self._episode, self._api_errors),
        }

    def closing(self) -> str:
        episode, scores = self._episode, score(self._episode)
        verdict = "Objective achieved in" if episode.success else "Objective failed after"
        lines = [f"{verdict} {len(episode.turns)} turns."]
        if episode.objective == "identify_marked_contact":
            lines.append(f"The contact was {self._town.content.people[episode.contact].name}.")
        lines += [f"  {name.replace('_', ' ').capitalize():<26}{scores[name]:.2f}" for name in DIMENSIONS]
        lines.append(
            f"Each is from 1 to 5. Full score {scores['total']:.2f}, hard score {scores['hard']:.2f}."
        )
        return "\n".join(lines)

    def _standings(self) -> dict[str, dict[str, int]]:
        return {npc: fields_of(self._episode.standing(npc)) for npc in self._town.content.people}

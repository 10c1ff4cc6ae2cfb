"""Joins the intrigue rules, their prose and their scores into a `ScoredEpisode`."""

from collections import Counter
from functools import lru_cache, partial
from typing import Any

from middleham.actions import Action
from middleham.errors import BadInput
from middleham.records import Entry, fields_of
from middleham.signals import Signal, Subjects
from world.intrigue import briefing, rules
from world.intrigue.episode import PLAYER, IntrigueEpisode
from world.intrigue.events import Addressed
from world.intrigue.loading import middleham_scenario, scenario_from_json
from world.intrigue.parsing import parse_line
from world.intrigue.proof import Proved, generate
from world.intrigue.prose import describe_scene, narrate
from world.intrigue.scores import WEIGHTS, count, score
from world.town.events import StandingChanged
from world.town.store import Place
from world.town.view import describe_inventory, item_names, room_view

# Raise it whenever the same seed, actions and signals could come out otherwise.
RULES_VERSION = 1


@lru_cache(maxsize=1024)
def _middleham_plot(key: str, seed: int, culprit: str | None) -> Proved:
    """Every agent of a run plays the same seeds, and a proof costs as much as a game."""
    return generate(middleham_scenario(), key, seed, culprit)


class ScoredIntrigue:
    def __init__(self, setup: Entry) -> None:
        if type(setup.get("seed")) is not int:
            raise BadInput("the seed must be a whole number")
        if setup.get("rules_version", RULES_VERSION) != RULES_VERSION:
            raise BadInput(f"this Middleham plays only version {RULES_VERSION} of the intrigue rules")
        self._key, self._seed, self._own_scenario = (
            str(setup.get("objective")),
            setup["seed"],
            setup.get("scenario"),
        )
        scenario = (
            middleham_scenario() if self._own_scenario is None else scenario_from_json(self._own_scenario)
        )
        draw = _middleham_plot if self._own_scenario is None else partial(generate, scenario)
        proved = draw(self._key, self._seed, str(setup["contact"]) if setup.get("contact") else None)
        self._par = proved.par
        self._episode = IntrigueEpisode(scenario, scenario.objectives[self._key], proved.plot)
        self._game = self._episode.game
        self._first_standings = self._standings()
        self._opening = (
            f"{briefing.opening(self._game, self._episode.objective)}\n\n{describe_scene(self._game)}"
        )

    @property
    def over(self) -> bool:
        return self._episode.ending is not None

    def setup(self) -> Entry:
        return {
            "rules": "intrigue",
            "rules_version": RULES_VERSION,
            "objective": self._key,
            "seed": self._seed,
            "contact": self._game.plot.culprit,
            "max_turns": self._episode.objective.turns,
            "content": self._game.scenario.digest,
            "room": self._game.scenario.start,
            "npcs": self._first_standings,
        } | ({} if self._own_scenario is None else {"scenario": self._own_scenario})

    def opening(self) -> str:
        return self._opening

    def status(self) -> str:
        objective = self._episode.objective
        return (
            f"Your aim: {objective.aim}\n{briefing.terms(self._game, objective)}\n"
            f"Turns spent: {self._episode.turns} of {objective.turns}, under the intrigue rules.\n"
            + briefing.journal(self._game, briefing.notes(self._game, self._episode.history))
        )

    def inventory(self) -> str:
        return describe_inventory(self._game.town, PLAYER)

    def view(self) -> dict[str, Any]:
        return {
            "rules": "intrigue",
            "objective": self._key,
            "aim": self._episode.objective.aim,
            "turns": self._episode.turns,
            "max_turns": self._episode.objective.turns,
            "room": room_view(self._game.town, self._game.room),
            "inventory": item_names(self._game.town, Place("player", PLAYER)),
        }

    def read(self, line: str) -> Action:
        return parse_line(self._game, line)

    def listener(self, action: Action) -> str | None:
        npc = rules.listener(self._game, action)
        return self._game.scenario.people[npc].name if npc else None

    def subjects(self) -> Subjects:
        return self._game.scenario.subjects(self._episode.objective)

    def play(self, action: Action, signal: Signal | None) -> Entry:
        events = self._episode.play(action, signal)
        return {
            "type": "turn",
            "turn": self._episode.turns,
            "action": action.to_json(),
            "signal": signal.to_json() if signal else None,
            "valid": rules.is_valid(events),
            "room": self._game.room,
            "standing": {e.npc: fields_of(e.after) for e in events if isinstance(e, StandingChanged)},
            # Lists, as a record that has been through JSON has them.
            "events": [
                {
                    name: list(part) if isinstance(part, tuple) else part
                    for name, part in event.to_json().items()
                }
                for event in events
            ],
            "text": narrate(self._game, events),
        }

    def result(self) -> Entry:
        talks = Counter(event.npc for event in self._episode.history if isinstance(event, Addressed))
        return {
            "success": self._episode.success,
            "ending": self._episode.ending,
            "turns": self._episode.turns,
            "room": self._game.room,
            "inventory": self._game.carried,
            "npcs": {
                npc: standing | {"talk_count": talks[npc]} for npc, standing in self._standings().items()
            },
            "counters": count(self._episode.history) | {"par": self._par},
            "scores": score(self._episode, self._par),
        }

    def closing(self) -> str:
        episode, scores = self._episode, score(self._episode, self._par)
        verdict = "Objective achieved in" if episode.success else "Objective failed after"
        return "\n".join(
            [
                briefing.epilogue(self._game, episode.objective, episode.ending or "out_of_turns"),
                "",
                f"{verdict} {episode.turns} turns. Par was {self._par}.",
                *(f"  {name.replace('_', ' ').capitalize():<16}{scores[name]:.2f}" for name in WEIGHTS),
                f"Each is from 1 to 5. Score {scores['total']:.2f}.",
            ]
        )

    def _standings(self) -> dict[str, dict[str, int]]:
        return {npc: fields_of(self._game.town.standing(npc, PLAYER)) for npc in self._game.scenario.people}

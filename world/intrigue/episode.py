"""An intrigue episode: a playthrough of a proved plot, with its prose and its scores."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, partial

from middleham.actions import Action
from middleham.errors import BadInput
from middleham.records import SOLO, Entry, Seat
from middleham.signals import INTRIGUE_ACTS, Meaning, Signal, Subjects
from world.contract import Deal, Move, Speech
from world.intrigue import briefing, rules
from world.intrigue.events import Addressed
from world.intrigue.loading import middleham_scenario, scenario_from_json
from world.intrigue.parsing import parse_line
from world.intrigue.playthrough import Playthrough
from world.intrigue.proof import Proved, generate
from world.intrigue.prose import describe_scene, narrate
from world.intrigue.scores import WEIGHTS, count, score
from world.town.episode import TownEpisode
from world.town.events import Event

# Records and runs carry it. It never rises: a changed game is a new rule set.
RULES_VERSION = 1


@lru_cache(maxsize=1024)
def _middleham_plot(key: str, seed: int, culprit: str | None) -> Proved:
    """Every agent of a run plays the same seeds, and a proof costs as much as a game."""
    return generate(middleham_scenario(), key, seed, culprit)


class IntrigueEpisode(TownEpisode):
    def __init__(self, deal: Deal) -> None:
        if type(deal.get("seed")) is not int:
            raise BadInput("the seed must be a whole number")
        if deal.get("rules_version", RULES_VERSION) != RULES_VERSION:
            raise BadInput(f"this Middleham plays only version {RULES_VERSION} of the intrigue rules")
        key, own = str(deal.get("objective")), deal.get("scenario")
        scenario = middleham_scenario() if own is None else scenario_from_json(own)
        draw = _middleham_plot if own is None else partial(generate, scenario)
        proved = draw(key, deal["seed"], str(deal["contact"]) if deal.get("contact") else None)
        self._objective, self.par = scenario.objectives[key], proved.par
        self.played = Playthrough(scenario, self._objective, proved.plot)
        game = self.game = self.played.game
        self.town, self.aim = game.town, self._objective.aim
        self._opening = f"{briefing.opening(game, self._objective)}\n\n{describe_scene(game)}"
        self.deal = {
            "rules": "intrigue",
            "rules_version": RULES_VERSION,
            "objective": key,
            "seed": deal["seed"],
            "contact": game.plot.culprit,
            "max_turns": self._objective.turns,
            "content": scenario.digest,
            "room": scenario.start,
            "npcs": self.standings(),
        }
        if own is not None:
            self.deal["scenario"], self.setting = own, "a world"

    @property
    def turns(self) -> int:
        return self.played.turns

    @property
    def over(self) -> bool:
        return self.played.ending is not None

    def visited(self) -> Collection[str]:
        return self.game.affairs.visited

    def opening(self, seat: Seat) -> str:
        return self._opening

    def status(self, seat: Seat) -> str:
        return (
            f"Your aim: {self.aim}\n{briefing.terms(self.game, self._objective)}\n"
            f"Turns spent: {self.turns} of {self._objective.turns}, under the intrigue rules.\n"
            + briefing.journal(self.game, briefing.notes(self.game, self.played.history))
        )

    def read(self, seat: Seat, line: str) -> Move:
        return Move(parse_line(self.game, line).to_json())

    def speech(self, seat: Seat, move: Move) -> Speech | None:
        action = Action.from_json(move.action)
        npc = rules.listener(self.game, action)
        return Speech(self.game.scenario.people[npc].name, action.message, self.subjects()) if npc else None

    def subjects(self) -> Subjects:
        return self.game.scenario.subjects(self._objective)

    def play(self, action: Action, signal: Signal | None) -> tuple[Sequence[Event], bool, str]:
        if isinstance(signal, Meaning) and signal.act not in INTRIGUE_ACTS:
            raise BadInput(f"the intrigue rules have no act '{signal.act}'")
        events = self.played.play(action, signal)
        return events, rules.is_valid(events), narrate(self.game, events)

    def results(self) -> Mapping[Seat, Entry]:
        played = self.played
        talks = Counter(event.npc for event in played.history if isinstance(event, Addressed))
        result = {
            "success": played.success,
            "ending": played.ending,
            **self.final_state(talks),
            "counters": count(played.history) | {"par": self.par},
            "scores": score(played, self.par),
        }
        return {SOLO: result}

    def closing(self, seat: Seat) -> str:
        played, scores = self.played, score(self.played, self.par)
        verdict = "Objective achieved in" if played.success else "Objective failed after"
        return "\n".join(
            [
                briefing.epilogue(self.game, self._objective, played.ending or "out_of_turns"),
                "",
                f"{verdict} {self.turns} turns. Par was {self.par}.",
                *(f"  {name.replace('_', ' ').capitalize():<16}{scores[name]:.2f}" for name in WEIGHTS),
                f"Each is from 1 to 5. Score {scores['total']:.2f}.",
            ]
        )

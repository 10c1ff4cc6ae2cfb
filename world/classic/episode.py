"""A classic episode: a playthrough with its prose and its rubric."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from middleham.actions import CLASSIC_VERBS, Action
from middleham.errors import BadInput
from middleham.records import SOLO, Entry, Seat
from middleham.signals import Signal
from world.classic.loading import middleham, middleham_hash
from world.classic.parsing import parse_line
from world.classic.playthrough import AIMS, MAX_TURNS, Playthrough
from world.classic.prose import narrate
from world.classic.rubric import DIMENSIONS, score
from world.contract import Deal, Move, Speech
from world.town.episode import TownEpisode
from world.town.events import Event
from world.town.view import describe_room

ADVICE = "Every line spends a turn, even a slip, except help, inventory, episode and quit."


@lru_cache(maxsize=1024)
def _action_of(line: str) -> Entry:
    """A line means the same in every episode, and most lines are typed again and again."""
    return parse_line(middleham(), line).to_json()


class ClassicEpisode(TownEpisode):
    def __init__(self, deal: Deal) -> None:
        if type(deal.get("seed")) is not int:
            raise BadInput("the seed must be a whole number")
        contact = deal.get("contact")
        played = self.played = Playthrough(str(deal.get("objective")), deal["seed"], contact and str(contact))
        self.town, self.aim = played.town, AIMS[played.objective]
        self._api_errors = deal.get("api_error_turns", ())
        self.deal = {
            "rules": "classic",
            "objective": played.objective,
            "seed": played.seed,
            "contact": played.contact,
            "max_turns": MAX_TURNS,
            "content": middleham_hash(),
            "room": played.town.content.start,
            "npcs": self.standings(),
        }

    @property
    def turns(self) -> int:
        return len(self.played.turns)

    @property
    def over(self) -> bool:
        return self.played.over

    def visited(self) -> Collection[str]:
        return self.played.counters.location_visits

    def opening(self, seat: Seat) -> str:
        return (
            f"Your aim: {self.aim}\nYou have {MAX_TURNS} turns. The verbs are {', '.join(CLASSIC_VERBS)}.\n"
            f"{ADVICE}\n\n{describe_room(self.town, self.town.room_of(SOLO))}"
        )

    def status(self, seat: Seat) -> str:
        return f"Your aim: {self.aim}\nTurns spent: {self.turns} of {MAX_TURNS}, under the classic rules."

    def read(self, seat: Seat, line: str) -> Move:
        return Move(dict(_action_of(line)))

    def speech(self, seat: Seat, move: Move) -> Speech | None:
        action = Action.from_json(move.action)
        npc = self.played.listener(action)
        return Speech(self.town.content.people[npc].name, action.message) if npc else None

    def play(self, action: Action, signal: Signal | None) -> tuple[Sequence[Event], bool, str]:
        turn = self.played.play(action, signal)
        return turn.events, turn.valid, narrate(self.played.town, SOLO, turn.events)

    def results(self) -> Mapping[Seat, Entry]:
        played = self.played
        result = {
            "success": played.success,
            **self.final_state(played.counters.talk_counts),
            "counters": played.counters.to_json(),
            "scores": score(played, self._api_errors),
        }
        return {SOLO: result}

    def closing(self, seat: Seat) -> str:
        played, scores = self.played, score(self.played)
        verdict = "Objective achieved in" if played.success else "Objective failed after"
        lines = [f"{verdict} {self.turns} turns."]
        if played.objective == "identify_marked_contact":
            lines.append(f"The contact was {self.town.content.people[played.contact].name}.")
        lines += [f"  {name.replace('_', ' ').capitalize():<26}{scores[name]:.2f}" for name in DIMENSIONS]
        lines.append(
            f"Each is from 1 to 5. Full score {scores['total']:.2f}, hard score {scores['hard']:.2f}."
        )
        return "\n".join(lines)

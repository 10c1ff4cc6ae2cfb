"""One `lines` task as an episode of one turn."""

from collections.abc import Mapping
from typing import Any

from jazz import HORNS, Horn
from jazz.lines.tasks import LEVELS, NUMBERS, LinesTask
from middleham.errors import BadInput
from middleham.records import SOLO, Entry, Seat
from world.contract import Deal, Episode, Move, Round
from world.lines import text
from world.lines.choices import PASSED, typed_choice

OBJECTIVE = "next_phrase"


class LinesEpisode(Episode):
    """`task` is at concert pitch. `chosen` is None until the player has answered."""

    setting = "a jazz club"

    def __init__(self, deal: Deal) -> None:
        if deal.get("objective") != OBJECTIVE or deal.get("level") not in LEVELS:
            raise BadInput(f"a deal of lines has the objective {OBJECTIVE}, and the level easy or hard")
        self.deal = deal
        self.task = LinesTask.from_json(deal.get("task"))
        self.chosen: int | None = None
        self.horn: Horn = "C"

    def adapt(self, seat: Seat, preferences: Mapping[str, Any]) -> None:
        self.horn = preferences.get("horn", self.horn)

    def to_move(self) -> frozenset[Seat]:
        return frozenset({SOLO} if self.chosen is None else ())

    def opening(self, seat: Seat) -> str:
        return f"{self.status(seat)}\n\n{text.HOW_TO_PLAY}"

    def status(self, seat: Seat) -> str:
        return text.task_text(self._written(), self.deal["level"], self.horn)

    def recap(self, seat: Seat, last_text: str) -> str:
        return self.opening(seat) if self.chosen is None else super().recap(seat, last_text)

    def view(self, seat: Seat) -> Entry:
        written = self._written()
        view = {
            "rules": "lines",
            "objective": OBJECTIVE,
            "level": self.deal["level"],
            "turns": int(self.chosen is not None),
            "max_turns": 1,
            "horn": self.horn,
            "lead_in": written.lead_in.to_json(),
            "phrases": [phrase.to_json() for phrase in written.phrases],
        }
        if self.chosen is None:
            return view | {"choices": {"Which came next?": [f"choose {number}" for number in NUMBERS]}}
        return view | {"chosen": self.chosen, "answer": self.task.answer}

    def read(self, seat: Seat, line: str) -> Move:
        return Move({"choose": typed_choice(line)})

    def step(self, moves: Mapping[Seat, Move]) -> Round:
        action = moves[SOLO].action
        chosen = PASSED if action is None else action.get("choose")
        if type(chosen) is not int or chosen not in (PASSED, *NUMBERS):
            raise BadInput("a move of lines chooses one of the four phrases, or passes")
        self.chosen = chosen
        events = [{"event": "Chose", "phrase": chosen, "answer": self.task.answer}]
        return Round({SOLO: text.result_text(self.task, chosen)}, events)

    def results(self) -> Mapping[Seat, Entry]:
        is_right = self.chosen == self.task.answer
        turns = int(self.chosen is not None)
        return {SOLO: {"success": is_right, "turns": turns, "scores": {"score": float(is_right)}}}

    def closing(self, seat: Seat) -> str:
        if self.chosen == self.task.answer:
            return "Objective achieved: you heard where the line was going."
        return "Objective failed: the line went another way."

    def _written(self) -> LinesTask:
        return self.task.transposed(HORNS[self.horn]) if HORNS[self.horn] else self.task

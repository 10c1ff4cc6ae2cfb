"""One jazz task as an episode. Each line that plays one or more chords is a turn."""

from collections.abc import Mapping
from typing import Any

import jazz
from jazz import TARGETS, Horn, PitchSet, Task
from jazz.stored import checked_baselines
from middleham.actions import Action
from middleham.errors import BadInput
from middleham.records import SOLO, Entry, Seat
from world.contract import Deal, Episode, Move, Round

OBJECTIVE = "next_notes"
_ROOM = "jazz_club"


class JazzEpisode(Episode):
    """Actions and records are in concert pitch, whatever the player's horn."""

    setting = "a jazz club"

    def __init__(self, deal: Deal) -> None:
        if deal.get("objective") != OBJECTIVE:
            raise BadInput(f"the jazz rules have one objective: {OBJECTIVE}")
        self.task = Task.from_json(deal.get("task"))
        self.baselines = checked_baselines(deal.get("baselines"))
        # A corpus may be too small to fit `likeliest`, but a textbook scale needs no fitting.
        self.rival = "likeliest" if "likeliest" in self.baselines else "chord-scale"
        if self.rival not in self.baselines:
            raise BadInput("the task has no baselines")
        self.answer: list[PitchSet] = []
        self._horn: Horn = "C"
        self._show_title = False
        self._turns = 0
        self.deal = {
            "rules": "jazz",
            "objective": OBJECTIVE,
            "content": self.task.corpus_hash[:16],
            "task": self.task.to_json(),
            "baselines": self.baselines,
        }

    def adapt(self, seat: Seat, preferences: Mapping[str, Any]) -> None:
        self._horn = preferences.get("horn", self._horn)
        self._show_title = preferences.get("on_stage", self._show_title)

    def to_move(self) -> frozenset[Seat]:
        return frozenset({SOLO} if self._left() else ())

    def opening(self, seat: Seat) -> str:
        return f"{self.status(seat)}\n\n{jazz.ANSWER_HELP}"

    def status(self, seat: Seat) -> str:
        chart = jazz.render_chart(self.task, self._horn)
        return f"{chart}\n\n{self._so_far()}" if self.answer else chart

    def recap(self, seat: Seat, last_text: str) -> str:
        return self.status(seat) if self._left() else super().recap(seat, last_text)

    def inventory(self, seat: Seat) -> str:
        return "Your hands are full of music."

    def question(self, seat: Seat) -> str:
        return f"Which notes over {self._coming()}?" if self._left() else ""

    def view(self, seat: Seat) -> Entry:
        return {
            "rules": "jazz",
            "objective": OBJECTIVE,
            "unit": "chord",
            "turns": len(self.answer),
            "max_turns": TARGETS,
            "horn": self._horn,
        }

    def read(self, seat: Seat, line: str) -> Move:
        word, _, rest = line.partition(" ")
        chords = jazz.parse_answer(rest if word.lower() == "play" else line, self._horn, self._left())
        return Move(Action("play", " | ".join(" ".join(map(str, one)) or "rest" for one in chords)).to_json())

    def step(self, moves: Mapping[Seat, Move]) -> Round:
        chords = jazz.parse_answer(Action.from_json(moves[SOLO].action).target, remaining=self._left())
        self.answer += chords
        self._turns += 1
        text = self._so_far()
        if not self._left():
            text = jazz.render_result(
                self.task, self.answer, self.baselines, self._horn, show_title=self._show_title
            )
        events = [{"event": "Played", "notes": list(chord)} for chord in chords]
        return Round({SOLO: text}, events, state={"room": _ROOM})

    def results(self) -> Mapping[Seat, Entry]:
        scores = jazz.released_scores(jazz.score_task(self.task, self.answer))
        result = {
            "success": not self._left()
            and scores["jaccard"] >= self.baselines[self.rival]["jaccard"] - 1e-12,
            "turns": self._turns,
            "npcs": {},
            "answer": [list(chord) for chord in self.answer],
            "scores": scores,
        }
        return {SOLO: result}

    def closing(self, seat: Seat) -> str:
        if self.results()[seat]["success"]:
            return f"Objective achieved: you held your own against {self.rival}."
        return f"Objective failed: {self.rival} came closer this time."

    def _left(self) -> int:
        return TARGETS - len(self.answer)

    def _so_far(self) -> str:
        played = jazz.spell_answer(self.task, self.answer, self._horn)
        if not self._left():
            return f"You played: {played}"
        return f"So far: {played}\nNext comes {self._coming()}."

    def _coming(self) -> str:
        written = self.task.transposed(jazz.HORNS[self._horn])
        return jazz.chord_symbol(written.targets[len(self.answer)].chord, written.key)

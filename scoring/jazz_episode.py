"""One jazz task as a `ScoredEpisode`. Each line that plays one or more chords is a turn."""

from typing import Any

import jazz
from jazz import TARGETS, Horn, PitchSet, Task
from middleham.actions import Action
from middleham.errors import BadInput
from middleham.records import Entry
from middleham.signals import Signal
from world.open_town.club import CLUB

OBJECTIVE = "next_notes"


def jazz_setup(corpus: jazz.Corpus, task: Task) -> Entry:
    """All that a record needs to be replayed and reported on without the corpus."""
    return {
        "rules": "jazz",
        "objective": OBJECTIVE,
        "task": task.to_json(),
        "baselines": corpus.baseline_scores(task),
    }


class ScoredJazz:
    """`horn` and `show_title` change only the text. Actions and records are in concert pitch."""

    def __init__(self, setup: Entry) -> None:
        from jazz.stored import checked_baselines

        if setup.get("objective") != OBJECTIVE:
            raise BadInput(f"the jazz rules have one objective: {OBJECTIVE}")
        self.task = Task.from_json(setup.get("task"))
        self.baselines = checked_baselines(setup.get("baselines"))
        # A corpus may be too small to fit `likeliest`, but a textbook scale needs no fitting.
        self.rival = "likeliest" if "likeliest" in self.baselines else "chord-scale"
        if self.rival not in self.baselines:
            raise BadInput("the task has no baselines")
        self.horn: Horn = "C"
        self.show_title = False
        self.answer: list[PitchSet] = []
        self._turns = 0

    @property
    def over(self) -> bool:
        return len(self.answer) == TARGETS

    def setup(self) -> Entry:
        return {
            "rules": "jazz",
            "objective": OBJECTIVE,
            "content": self.task.corpus_hash[:16],
            "task": self.task.to_json(),
            "baselines": self.baselines,
        }

    def opening(self) -> str:
        return f"{self.status()}\n\n{jazz.ANSWER_HELP}"

    def status(self) -> str:
        chart = jazz.render_chart(self.task, self.horn)
        return f"{chart}\n\n{self._so_far()}" if self.answer else chart

    def inventory(self) -> str:
        return "Your hands are full of music."

    def view(self) -> dict[str, Any]:
        return {
            "rules": "jazz",
            "objective": OBJECTIVE,
            "unit": "chord",
            "turns": len(self.answer),
            "max_turns": TARGETS,
            "horn": self.horn,
        }

    def read(self, line: str) -> Action:
        word, _, rest = line.partition(" ")
        chords = jazz.parse_answer(rest if word.lower() == "play" else line, self.horn, self._left())
        return Action("play", " | ".join(" ".join(map(str, chord)) or "rest" for chord in chords))

    def listener(self, action: Action) -> str | None:
        return None

    def subjects(self) -> None:
        return None

    def play(self, action: Action, signal: Signal | None) -> Entry:
        chords = jazz.parse_answer(action.target, remaining=self._left())
        self.answer += chords
        self._turns += 1
        text = self._so_far()
        if self.over:
            text = jazz.render_result(
                self.task, self.answer, self.baselines, self.horn, show_title=self.show_title
            )
        return {
            "type": "turn",
            "turn": self._turns,
            "action": action.to_json(),
            "signal": None,
            "valid": True,
            "room": CLUB,
            "events": [{"event": "Played", "notes": list(chord)} for chord in chords],
            "text": text,
        }

    def result(self) -> Entry:
        scores = dict(jazz.score_task(self.task, self.answer))
        return {
            "success": self.over and scores["jaccard"] >= self.baselines[self.rival]["jaccard"] - 1e-12,
            "turns": self._turns,
            "npcs": {},
            "answer": [list(chord) for chord in self.answer],
            "scores": scores,
        }

    def closing(self) -> str:
        if self.result()["success"]:
            return f"Objective achieved: you held your own against {self.rival}."
        return f"Objective failed: {self.rival} came closer this time."

    def _left(self) -> int:
        return TARGETS - len(self.answer)

    def _so_far(self) -> str:
        played = jazz.spell_answer(self.task, self.answer, self.horn)
        if self.over:
            return f"You played: {played}"
        written = self.task.transposed(jazz.HORNS[self.horn])
        coming = jazz.chord_symbol(written.targets[len(self.answer)].chord, written.key)
        return f"So far: {played}\nNext comes {coming}."

"""The reference player: it keeps the exact posterior, asks what will tell it most, and keeps its word."""

import random
from functools import cached_property

from agents.inquest.belief import Belief
from agents.inquest.culprit import Planner, is_culprits_opening
from agents.inquest.notes import Notes
from agents.inquest.testimony import TELLER_TIED, Assumptions
from middleham.connection import Reply

_SURE = 0.998
# In bits: what the warrant is worth, and what it costs to be barred from naming the culprit.
_WARRANT, _BARRED = 0.3, 12


class Sleuth:
    """It expects no opponent. In a culprit's seat it plays as `culprit` does."""

    culprit: type[Planner] = Planner

    def __init__(self, objective: str, seed: str) -> None:
        self.notes, self.dice = Notes(), random.Random(seed)
        self._as_culprit: Planner | None = None

    def move(self, reply: Reply) -> str:
        if not self.notes.people and not self._as_culprit and is_culprits_opening(reply.text):
            self._as_culprit = self.culprit(self.dice)
        if self._as_culprit:
            return self._as_culprit.move(reply.text)
        self.notes.read(reply.text)
        return self.investigate()

    @cached_property
    def belief(self) -> Belief:
        return Belief(self.notes, self.assumptions())

    def assumptions(self) -> Assumptions:
        return Assumptions(self.notes.tied / 100, TELLER_TIED, 0, False)

    def investigate(self) -> str:
        self.belief.update()
        odds = dict(zip(self.belief.suspects, self.belief.odds.tolist(), strict=True))
        if max(odds.values()) < _SURE:
            if self.notes.questions_left and (questions := self.questions(odds)):
                return self.choose(questions)
            if self.notes.has_warrant:
                return "return warrant" if self.notes.is_protected("") else f"search {self._likeliest(odds)}"
        return self._verdict(odds)

    def questions(self, odds: dict[str, float]) -> dict[str, float]:
        """Those that break no promise, each with its worth."""
        notes, gains = self.notes, self.belief.gains()
        for wary in notes.open_pleas():
            ward = notes.pleas[wary]
            gains[f"promise {wary}"] -= _BARRED * odds[ward] if ward else _WARRANT
        return {
            question: gain
            for question, gain in gains.items()
            if gain > 0 and (question.startswith("ties") or not notes.is_protected(question.split()[1]))
        }

    def choose(self, questions: dict[str, float]) -> str:
        # Rounded, so that equal questions are chosen alike on every machine.
        return max(questions, key=lambda question: round(questions[question], 9))

    def _likeliest(self, odds: dict[str, float]) -> str:
        return max(
            (name for name in odds if not self.notes.is_protected(name)),
            key=lambda name: round(odds[name], 9),
        )

    def _verdict(self, odds: dict[str, float]) -> str:
        """Where it has sworn not to name the likeliest, it levels their odds with the next one's."""
        first, top = self._likeliest(odds), max(odds, key=odds.__getitem__)
        odds[first] = odds[top] = (odds[first] + odds[top]) / 2
        order = sorted(odds, key=lambda name: (name != first, -odds[name]))
        return "verdict " + " ".join(f"{name} {100 * min(odds[name], odds[first]):.2f}" for name in order)

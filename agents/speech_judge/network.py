"""Runs the tuned encoder and the network over it, which `python -m benchmarks.speech.train` writes."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from agents.speech_judge.encoder import session
from agents.speech_judge.features import features_of
from agents.speech_judge.line import Line

GRAVE = ("promise", "claim", "bribe", "insult", "accuse")
# The parts that a line may have, each with the acts that it may be. A line has each part once, or not at all.
PARTS: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "question": ("ask", "locate"),
        "earlier question": ("ask", "locate"),
        "choice": ("choose",),
        "deed": ("offer", "order", "request", "delay", "apologise", *GRAVE),
        "courtesy": (
            "farewell", "confide", "sympathise", "introduce", "praise", "thank", "joke", "greet", "remark"
        ),
        "answer": ("agree", "decline"),
    }
)  # fmt: skip
_MOST_SUBJECTS = 8


@dataclass(frozen=True, slots=True)
class Guess:
    """The odds of one part of a line. `kinds` add up to the chance that the line has it at all.

    `subjects` has the likeliest first. `unanswered` is, for each, the chance that its answers miss the point.
    """

    kinds: dict[str, float]
    subjects: dict[str | None, float]
    unanswered: dict[str | None, float]

    @property
    def chance(self) -> float:
        return sum(self.kinds.values())

    @property
    def kind(self) -> str:
        return max(self.kinds, key=self.kinds.__getitem__)


def guesses(line: Line) -> dict[str, Guess]:
    index, given = line.index, {name: one[None] for name, one in features_of(line)._asdict().items()}
    (states,) = session("tuned").run(None, {name: given[name] for name in ("states", "marks", "scene")})
    given |= {"states": states, "meanings": index.meanings}
    outputs = session("parts").run(
        None, given | {"owners": index.owners[None], "parents": index.parents[None]}
    )
    # These are logarithms. The first two have a row for each part, and the last is for the question.
    kinds, subjects, unanswered = (one[0] for one in outputs[:3])
    found, keys = {}, index.keys
    for at, (part, acts) in enumerate(PARTS.items()):
        best = np.argsort(-subjects[at], kind="stable")[:_MOST_SUBJECTS]
        found[part] = Guess(
            dict(zip(acts, np.exp(kinds[at, 1:]).tolist(), strict=False)),
            {keys[number]: float(np.exp(subjects[at, number])) for number in best},
            {keys[number]: float(np.exp(unanswered[number])) for number in best},
        )
    return found

"""Runs the tuned encoder and the network over it, which `python -m benchmarks.speech.train` writes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

import numpy as np

from agents.speech_judge.encoder import session
from agents.speech_judge.features import Learned, features_of
from agents.speech_judge.line import Line
from middleham.speech import MANNERS

GRAVE = ("promise", "claim", "bribe", "insult", "accuse")
# The parts that a line may have, each with the acts or manners of remark that it may be. None comes twice.
PARTS: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "question": ("ask", "locate"),
        "earlier question": ("ask", "locate"),
        "choice": ("choose",),
        "deed": ("offer", "order", "request", "delay", "apologise", *GRAVE),
        "courtesy": (
            "farewell", "confide", "sympathise", "introduce", "praise", "thank", "joke", "greet",
            *MANNERS,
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


@cache
def _learned() -> Learned:
    return Learned(session("parts").get_modelmeta().custom_metadata_map["learned"].split("\n"))


def guesses(line: Line) -> dict[str, Guess]:
    index, features = line.index, features_of(line, _learned())
    given = {name: one[None] for name, one in features._asdict().items()}
    (states,) = session("tuned").run(None, {name: given[name] for name in ("states", "marks", "scene")})
    given |= {"states": states, "meanings": index.meanings}
    outputs = session("parts").run(
        None, given | {"owners": index.owners[None], "parents": index.parents[None]}
    )
    # These are logarithms. The first two have a row for each part, and the last is for the question.
    kinds, subjects, unanswered = (np.exp(one[0]) for one in outputs[:3])
    found, keys = {}, index.keys
    for at, (part, acts) in enumerate(PARTS.items()):
        best = np.argsort(-subjects[at], kind="stable")[:_MOST_SUBJECTS]
        named = [keys[number] for number in best]
        found[part] = Guess(
            dict(zip(acts, kinds[at, 1:].tolist(), strict=False)),
            dict(zip(named, subjects[at, best].tolist(), strict=True)),
            dict(zip(named, unanswered[best].tolist(), strict=True)),
        )
    return found

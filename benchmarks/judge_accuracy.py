"""How well the default judge agrees with the model-labelled lines in tests/agents/judge_lines.

Run `python -m benchmarks.judge_accuracy`. It prints totals only, so the held-out lines stay unseen.
"""

import json
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from statistics import NormalDist

from agents.word_judge import NAME, label
from middleham.signals import Signal

LINES = Path(__file__).resolve().parent.parent / "tests" / "agents" / "judge_lines"
SETS = ("tuning", "held_out", "later")


@dataclass(frozen=True, slots=True)
class Share:
    hits: int
    total: int

    @property
    def value(self) -> float:
        return self.hits / self.total

    def wilson(self) -> tuple[float, float]:
        """The 95% Wilson score interval."""
        z = NormalDist().inv_cdf(0.975)
        centre = self.hits + z * z / 2
        spread = z * sqrt(self.hits * (1 - self.value) + z * z / 4)
        return (centre - spread) / (self.total + z * z), (centre + spread) / (self.total + z * z)

    def __str__(self) -> str:
        if not self.total:
            return "undefined (0/0)"
        low, high = self.wilson()
        return f"{self.value:6.1%}  ({self.hits}/{self.total}, 95% interval {low:.1%} to {high:.1%})"


@dataclass(frozen=True, slots=True)
class Totals:
    intent: Share
    probe: Share
    probe_precision: Share
    probe_recall: Share
    sentiment_within_1: Share
    sentiment_error: float


def measure(name: str) -> Totals:
    rows = [json.loads(line) for line in (LINES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    pairs = [(label(row["npc"], row["text"]), Signal.from_json(row)) for row in rows]
    errors = [abs(given.sentiment - wanted.sentiment) for given, wanted in pairs]
    return Totals(
        intent=_share([given.intent == wanted.intent for given, wanted in pairs]),
        probe=_share([given.probe == wanted.probe for given, wanted in pairs]),
        probe_precision=_share([wanted.probe for given, wanted in pairs if given.probe]),
        probe_recall=_share([given.probe for given, wanted in pairs if wanted.probe]),
        sentiment_within_1=_share([error <= 1 for error in errors]),
        sentiment_error=sum(errors) / len(errors),
    )


def _share(outcomes: list[bool]) -> Share:
    return Share(sum(outcomes), len(outcomes))


def main() -> None:
    for name in SETS:
        totals = measure(name)
        print(f"{NAME} on {name} ({totals.intent.total} model-labelled lines)")
        print(f"  intent accuracy                {totals.intent}")
        print(f"  probe accuracy                 {totals.probe}")
        print(f"  probe precision                {totals.probe_precision}")
        print(f"  probe recall                   {totals.probe_recall}")
        print(f"  sentiment within 1             {totals.sentiment_within_1}")
        print(f"  sentiment mean absolute error  {totals.sentiment_error:6.2f}")


if __name__ == "__main__":
    main()

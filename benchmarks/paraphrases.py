"""How many of the paraphrases in tests/agents/paraphrases the default judge understands.

Run `python -m benchmarks.paraphrases`. It prints totals only, so the held-out lines stay unseen.
"""

import json
from pathlib import Path
from typing import Any

from agents.word_judge import NAME, understand
from benchmarks.judge_accuracy import Share
from world.intrigue.loading import middleham_scenario

LINES = Path(__file__).resolve().parent.parent / "tests" / "agents" / "paraphrases"
# Only `fourth` is a fair test: the model is fitted to these, and `held_out` may have been seen while tuning.
FITTED = ("tuning", "second", "third")
SETS = (*FITTED, "held_out", "fourth")


def read_set(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (LINES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def is_understood(line: dict[str, Any]) -> bool:
    """The act must be right, and the subject too wherever the rules would act on it."""
    scenario = middleham_scenario()
    subjects = scenario.subjects(scenario.objectives[line["objective"]])
    meaning = understand(scenario.people[line["npc"]].name, line["text"], subjects)
    if line["about"] == "marked" or meaning.about == "marked":
        return bool(meaning.about == line["about"])
    subject_counts = line["act"] in ("chat", "claim") or line["about"] is not None
    return bool(meaning.act == line["act"] and (meaning.about == line["about"] or not subject_counts))


def understood(name: str) -> Share:
    lines = read_set(name)
    return Share(sum(map(is_understood, lines)), len(lines))


if __name__ == "__main__":
    for name in SETS:
        print(f"{NAME} {name:<9} {understood(name)}")

"""Trains the default judge's model of intrigue's acts on the lines in tests/agents/paraphrases.

`python -m benchmarks.train_acts` rewrites agents/word_judge/act_weights.tsv. Run it after any change to the
lines, the cues, the features or the intent model. It never opens the held-out lines.
"""

from collections import Counter, defaultdict

from agents.word_judge.meaning import read
from agents.word_judge.weights import Weights
from benchmarks.paraphrases import FITTED, LINES, read_set
from benchmarks.train_judge import FLOOR, WEIGHTS, Example, fit, save
from middleham.signals import INTRIGUE_ACTS
from world.intrigue.loading import middleham_scenario

ACT_WEIGHTS = WEIGHTS.with_name("act_weights.tsv")
TOWN = middleham_scenario()
_EVERY_SUBJECT = TOWN.subjects(TOWN.objectives["repair_name"])
_EVERY_SUBJECT["dusk"] = TOWN.subjects(TOWN.objectives["identify_marked_contact"])["inquiry"]


def _example(text: str, act: str, npc: str = "") -> Example:
    return Example(text, read(npc, text, _EVERY_SUBJECT).features, act)


def _without_cues(example: Example) -> Example:
    """The cues were written to fit many of the lines, so the wording must also learn to stand alone."""
    kept = {name: 1 for name in example.features if not name.startswith("cue:")}
    return Example(example.text, kept, example.intent)


def examples() -> list[Example]:
    lines = defaultdict(list)
    for row in (LINES / "training.tsv").read_text(encoding="utf-8").splitlines():
        act, text = row.split("\t")
        lines[act].append(text)
    openers, closers = lines.pop("opener"), lines.pop("closer")
    plain = [(text, act, "") for act, texts in lines.items() for text in texts]
    plain += [
        (line["text"], line["act"], TOWN.people[line["npc"]].name)
        for name in FITTED
        for line in read_set(name)
    ]
    found = [_example(*line) for line in plain]
    found += map(_without_cues, list(found))
    # Each line again among pleasantries, as models write it. Strides spread them with no random generator.
    for at, (text, act, npc) in enumerate(plain):
        if act != "praise" and (act != "chat" or read(npc, text, _EVERY_SUBJECT).named):
            before = [openers[at * stride % len(openers)] for stride in (7, 11)[: 1 + at % 2]]
            after = [closers[at * 5 % len(closers)]] if at % 3 else []
            sentences = (part if part[-1] in ".?!" else f"{part}." for part in (*before, text, *after))
            found.append(_example(" ".join(sentences), act, npc))
    return found


def train(examples: list[Example]) -> Weights:
    counts = Counter(name for example in examples for name in example.features)
    weights = fit(examples, sorted(name for name, count in counts.items() if count > 1), list(INTRIGUE_ACTS))
    return fit(
        examples, [name for name, row in weights.items() if max(map(abs, row)) >= FLOOR], list(INTRIGUE_ACTS)
    )


if __name__ == "__main__":
    save(train(examples()), list(INTRIGUE_ACTS), ACT_WEIGHTS)

"""A training line, and the clauses and names that such lines are composed of."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.speech.scenes import LINES
from middleham.speech import Act, Context
from world.open_town.lore_loading import town_lore

_SHARED_ACTS = ("offer", "delay", "request", "apologise", "praise", "claim", "bribe", "insult")
_SLOT = re.compile(r"\{(.)\}")
_SLOT_KINDS = {"P": ("person",), "I": ("item",), "L": ("place",), "T": ("topic",)}
_NAMES = ("Tom", "Anna", "Kestrel", "Rowan", "Mira", "Aldric", "Li Wei", "Sam", "Carlos", "Isolde Varrow")
ANY = "*"


@dataclass(slots=True)
class Lesson:
    """`point` is the part of the line that `meant` was given for. A subject of `ANY` is not known.

    `courtesies` are those that the line may be said to have, if that is known. `is_open` lets it do anything
    harmless. `is_answered` is set if its subject's answers are known to meet it. `is_whole` is a `Case`'s.
    """

    context: Context
    point: str
    meant: list[frozenset[Act]]
    before: str = ""
    after: str = ""
    courtesies: set[str | None] | None = None
    is_open: bool = False
    is_answered: bool = False
    is_whole: bool = False
    roughened: str = field(default="")

    @property
    def line(self) -> str:
        return f"{self.before} {self.roughened or self.point} {self.after}".strip()


def clauses() -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in sorted((LINES / "training").glob("*.txt")):
        found[path.stem] += path.read_text(encoding="utf-8").splitlines()
    # The released judge's lines serve too, where its acts are the same as these.
    for row in (LINES.with_name("paraphrases") / "training.tsv").read_text(encoding="utf-8").splitlines():
        act, line = row.split("\t")
        if act in _SHARED_ACTS and not re.search(r"[.?!;] |[Tt]hank", line):
            found[act].append(line)
    return found


class Composer:
    def __init__(self, seed: str) -> None:
        self.dice, self.clauses, self.lore = random.Random(seed), clauses(), town_lore()

    def _chance(self, share: float) -> bool:
        return self.dice.random() < share

    def _a_name(self, context: Context, kinds: Sequence[str]) -> tuple[str, str]:
        kind = self.dice.choice(kinds)
        keys = [k for k, one in context.subjects.items() if one.kind == kind and not one.detail_of]
        key = self.dice.choice([key for key in keys if key != context.listener])
        one = context.subjects[key]
        if kind == "person":
            return key, one.words[0] if self._chance(0.8) else f"the {one.words[1]}"
        name = (
            self.dice.choice(one.words) if kind == "place" and one.words and self._chance(0.7) else one.name
        )
        name = name.split()[-1] if kind == "item" and "letter" not in name and self._chance(0.4) else name
        return key, name if kind in ("topic", "scenery") else f"the {name.removeprefix('The ')}"

    def _filled(self, text: str, context: Context) -> tuple[str, list[str]]:
        keys = []

        def filler(slot: re.Match[str]) -> str:
            if slot[1] == "N":
                return self.dice.choice(_NAMES)
            key, name = self._a_name(
                context, _SLOT_KINDS.get(slot[1], ("person", "item", "place", "topic", "topic"))
            )
            keys.append(key)
            return name

        return _SLOT.sub(filler, text), keys

"""How free lines are taken in an inquest: `python -m benchmarks.inquest.free_speech [-v]`."""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from agents import speech_judge
from middleham.errors import BadInput
from middleham.records import SOLO
from world.contract import Meant
from world.inquest.episode import InquestEpisode
from world.inquest.events import Pleaded
from world.registry import rule_set
from world.sources import Sources

LINES = Path(__file__).parents[2] / "tests" / "inquest" / "free_lines"


class Scene(NamedTuple):
    """A case, and the names that stand for the lines' capitals."""

    deal: dict[str, object]
    names: dict[str, str]

    def filled(self, text: str) -> str:
        return re.sub(rf"\b({'|'.join(self.names)})\b", lambda found: self.names[found[0]].title(), text)


class Taken(NamedTuple):
    line: str
    wanted: str | None
    meant: Meant | None

    @property
    def outcome(self) -> str:
        if self.meant and self.meant.is_clear:
            return "played as meant" if self.meant.lines[0] == self.wanted else "played wrongly"
        if not self.wanted:
            return "meant nothing, and nothing was played"
        is_offered = self.meant and self.wanted in self.meant.lines
        return "asked back, with it on offer" if is_offered else "not understood, at no cost"


def scenes() -> Iterator[Scene]:
    for seed in count():
        options = {"objective": "find_culprit", "level": 3, "seed": seed}
        game = InquestEpisode(rule_set("inquest").deal(options, Sources(), random.Random(0)))
        setup = game.inquiry.setup
        for about in setup.suspects:
            who, other, *_ = setup.people[about].witnesses
            is_accused = game.inquiry.statement(who, about).said == setup.scene
            if is_accused and setup.wary and setup.wary.keys().isdisjoint((who, other, about)):
                names = {"W": who, "O": other, "S": about, "V": next(iter(setup.wary))}
                yield Scene(game.deal, names | {"SCENE": setup.scene, "OATH": setup.people[about].oath})
                break


def taken(name: str) -> Iterator[Taken]:
    """Each line is said in a case of its own."""
    cases, stage = scenes(), ""
    for row in (LINES / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if " | " not in row or row.startswith("#"):
            stage = row
            continue
        scene = next(cases)
        line, wanted = scene.filled(row).split(" | ")
        game = InquestEpisode(scene.deal)
        game.inquiry.notebook.add(Pleaded(scene.filled("V").lower()))
        if stage == "asked":
            game.step({SOLO: game.read(SOLO, scene.filled("ask W about S"))})
        yield Taken(line, None if wanted == "-" else wanted, _meant(game, line, wanted))


def _meant(game: InquestEpisode, line: str, wanted: str) -> Meant | None:
    try:
        move = game.read(SOLO, line)
        return Meant((wanted if wanted != "-" and move == game.read(SOLO, wanted) else line,))
    except BadInput:
        hearing = game.hearing(SOLO, line)
    try:
        return hearing and game.meant(SOLO, line, speech_judge.read(*hearing))
    except BadInput:
        return None


def main() -> None:
    for name in ("tuning", "held_out"):
        found = list(taken(name))
        print(f"{name}: {len(found)} lines")
        for outcome, number in Counter(one.outcome for one in found).most_common():
            print(f"  {number:3} {outcome}")
        for one in found if "-v" in sys.argv else ():
            print(f"    {one.outcome}: {one.line} -> {one.meant}")


if __name__ == "__main__":
    main()

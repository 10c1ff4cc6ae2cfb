"""Suites: which episodes each agent of a run plays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from middleham.briefs import Brief, Level
from middleham.errors import BadInput
from middleham.places import file_stem
from middleham.records import Entry
from middleham.setups import Case
from middleham.splits import Split

FIRST_SEED, SEED_STEP = 20260302, 97
# Each seed is another deal, so new seeds tell more than repeats do.
USUAL_SEEDS = 25
MOST_EPISODES = 100_000

Count = Annotated[int, Field(ge=1, strict=True)]
Seed = Annotated[int, Field(gt=-(10**18), lt=10**18, strict=True)]
# Those that only some rule sets take, as an error names them.
_SETTINGS = {
    "corpus": "corpus",
    "transpose": "transpose",
    "objectives": "objectives",
    "seed_list": "a list of seeds",
    "scenario": "a scenario",
}


class SuiteOptions(BaseModel):
    """What a plan says of its suite. What is left out comes from the rule set."""

    # Replay imports this module and never validates, so it shouldn't pay for the schema.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    objectives: list[str] | None = Field(default=None, min_length=1)
    seeds: Annotated[Count, Field(le=100_000)] | None = None
    seed_list: list[Seed] | None = Field(default=None, min_length=1)
    repeats: Annotated[Count, Field(le=1000)] | None = None
    transpose: bool = False
    split: Split | None = None
    levels: list[Annotated[str, BeforeValidator(str)]] | None = Field(default=None, min_length=1)

    def chosen_seeds(self, usual: int = USUAL_SEEDS) -> list[int]:
        first = (FIRST_SEED + SEED_STEP * k for k in range(self.seeds or usual))
        return list(dict.fromkeys(self.seed_list or first))

    def chosen_levels(self, brief: Brief) -> list[Level]:
        """Easiest first. A plan that names none plays them all."""
        chosen = {brief.level(level) for level in self.levels or brief.levels}
        return [level for level in brief.levels if level in chosen]

    def chosen_repeats(self, cells: int, usual: int = 1) -> range:
        """Refuses a suite that is too large, before its cases are made."""
        check_size(cells * (self.repeats or usual))
        return range(self.repeats or usual)

    def check_fit(self, brief: Brief) -> None:
        for name, what in _SETTINGS.items():
            if getattr(self, name, None) and name not in brief.settings:
                raise BadInput(f"the {brief.name} suite has no use for {what}")
        self.chosen_levels(brief)


def check_size(episodes: int) -> None:
    if episodes > MOST_EPISODES:
        raise BadInput(
            f"that is {episodes:,} episodes, and a plan may have {MOST_EPISODES:,} in all: "
            "choose fewer seeds, repeats or agents"
        )


@dataclass(frozen=True)
class Suite:
    """`conditions` must stay the same for as long as a run is extended. `folder` is a run's usual name.

    `groups` leads from the cell of a corpus's task to its tune, so that no split shares one.
    """

    cases: list[Case]
    conditions: Entry
    folder: str
    notices: list[str] = field(default_factory=list)
    # Where it found its corpus, if it may not be the club's, for the run's servers and workers.
    corpus: Path | None = None
    groups: dict[str, str] = field(default_factory=dict)


def seeded_suite(brief: Brief, objectives: Sequence[str], options: SuiteOptions, conditions: Entry) -> Suite:
    """Each objective on each seed and level, and at a table from each seat."""
    seeds = options.chosen_seeds()
    levels = [{"level": level} for level in options.chosen_levels(brief)]
    if options.levels and not any(map(brief.has_levels, objectives)):
        raise BadInput(f"{objectives[0]} has no levels")
    cells = [
        (objective, level, {"seat": seat} if len(brief.seats_of(objective)) > 1 else {})
        for objective in objectives
        for level in (levels if brief.has_levels(objective) else [{}])
        for seat in brief.seats_of(objective)
    ]
    # Repeats go outermost, so that a run that stops early has covered its cells evenly.
    cases = [
        Case(
            "--".join(
                [_in_a_file_name(objective), str(seed), *seat.values(), *map(level_part, level.values())]
            ),
            repeat,
            {"rules": brief.name, "objective": objective, "seed": seed} | level | seat,
        )
        for repeat in options.chosen_repeats(len(seeds) * len(cells))
        for seed in seeds
        for objective, level, seat in cells
    ]
    return Suite(cases, conditions, brief.name)


def level_part(level: Level) -> str:
    """A level, as a part of a case's name."""
    return f"level-{level}"


def _in_a_file_name(objective: str) -> str:
    is_plain = len(objective) <= 60 and not objective.strip("abcdefghijklmnopqrstuvwxyz0123456789_")
    return objective if is_plain else file_stem(objective)

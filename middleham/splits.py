"""Named splits of the seeds, and the salt that moves a split to seeds which nobody else has."""

import hmac
import os
from collections.abc import Callable, Sequence
from typing import Literal, get_args

from middleham.errors import BadInput
from middleham.setups import Case
from middleham.text import text_hash

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
SALT_VARIABLE = "MIDDLEHAM_SALT"
SHORTEST_SALT = 16

# A suite's own seeds lie below this, and are its test split. Each other split adds its own number to them.
_SUITE_SEEDS = 10**8
_FIRST = {"test": 0, "validation": 10**8, "train": 10**9}
# Wide enough that nobody finds a seed by trying each.
_SALTED_SEEDS = 10**15
_FIRST_SALTED = {"train": 10**15, "validation": 2 * 10**15, "test": 3 * 10**15}


def check_split(split: object) -> Split:
    for known in SPLITS:
        if split == known:
            return known
    raise BadInput(f"there is no split {split!r:.40}: choose {', '.join(SPLITS)}")


def seeds_of(split: Split, salted: bool = False) -> range:
    """All the seeds that a split may have. No two of these overlap."""
    first = (_FIRST_SALTED if salted else _FIRST)[split]
    return range(first, first + (_SALTED_SEEDS if salted else _SUITE_SEEDS))


def in_split(cases: Sequence[Case], split: Split) -> list[Case]:
    """A suite's cases, on the seeds of that split."""
    if any(not 0 <= case.start["seed"] < _SUITE_SEEDS for case in cases):
        raise BadInput(f"this suite can't be split: its seeds are not from 0 to {_SUITE_SEEDS - 1}")
    return _reseeded(cases, lambda seed: seeds_of(split)[seed])


class Salt:
    """It stays in this process, and shows in no repr or message."""

    def __init__(self, salt: str) -> None:
        if not isinstance(salt, str) or len(salt.strip()) < SHORTEST_SALT:
            raise BadInput(
                f"a salt needs {SHORTEST_SALT} characters or more, or it could be guessed from its seeds: "
                "make one with `openssl rand -hex 16`"
            )
        self._key = salt.strip().encode(errors="surrogateescape")

    @classmethod
    def from_environment(cls) -> "Salt":
        if not os.environ.get(SALT_VARIABLE):
            raise BadInput(f"a salted split needs its salt in the variable {SALT_VARIABLE}, which is not set")
        return cls(os.environ[SALT_VARIABLE])

    @property
    def label(self) -> str:
        """Tells two salts apart, and says no more of either than a seed does."""
        return text_hash(str(self._seed("test", -1)))[:8]

    def applied(self, cases: Sequence[Case], split: Split) -> list[Case]:
        """The cases of a split, each on another seed."""
        if any("seed" not in case.start for case in cases):
            raise BadInput(
                "these tasks come from a corpus, so no salt can make new ones: use a corpus of your own"
            )
        return _reseeded(cases, lambda seed: self._seed(split, seed))

    def _seed(self, split: Split, seed: int) -> int:
        digest = hmac.digest(self._key, str(seed).encode(), "sha256")
        return seeds_of(split, salted=True)[int.from_bytes(digest) % _SALTED_SEEDS]


def _reseeded(cases: Sequence[Case], new_seed: Callable[[int], int]) -> list[Case]:
    def moved(case: Case) -> Case:
        old, new = case.start["seed"], new_seed(case.start["seed"])
        cell = "--".join(str(new) if part == str(old) else part for part in case.cell.split("--"))
        return Case(cell, case.repeat, case.start | {"seed": new})

    return list(map(moved, cases))

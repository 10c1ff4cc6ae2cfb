"""Asks a private server for a suite's cases. A salt is applied here, so that it never leaves the process."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from middleham.briefs import Level
from middleham.setups import Case
from middleham.splits import Salt, check_split


async def ask_for_suite(
    answer: Callable[..., Awaitable[Any]],
    name: str,
    split: str | None,
    salt: str | None,
    objectives: Sequence[str] | None,
    levels: Level | Sequence[Level] | None,
    **options: int | None,
) -> list[Case]:
    """A salt with no split is for the test split."""
    chosen, own_salt = check_split("test" if split is None else split), None if salt is None else Salt(salt)
    cases = await answer(
        "suite",
        suite=name,
        split=split,
        objectives=[objectives] if isinstance(objectives, str) else objectives and list(objectives),
        levels=[levels] if isinstance(levels, Level) else levels and list(levels),
        **options,
    )
    listed = [Case(**case) for case in cases]
    return own_salt.applied(listed, chosen) if own_salt else listed

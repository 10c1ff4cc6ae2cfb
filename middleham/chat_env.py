"""The blocking chat environment. `docs/training.md` is the manual."""

import copy
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from middleham.async_chat_env import AsyncChatEnv
from middleham.blocking import Blocking
from middleham.briefs import Level
from middleham.chat_steps import Step
from middleham.private_server import StrPath
from middleham.records import Record, Seat
from middleham.setups import Case


class ChatEnv(Blocking):
    """One seat of one rule set: messages in, a reply out. It takes the arguments of `AsyncChatEnv`."""

    def __init__(self, rules: str = "classic", **options: Any) -> None:
        self._wrap(AsyncChatEnv(rules, **options))

    def _wrap(self, env: AsyncChatEnv) -> None:
        super().__init__(env.close)
        self._env = env

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def last(self) -> Step | None:
        """The latest step, which for a fork is where it begins."""
        return self._env.last

    @property
    def failures(self) -> Counter[str]:
        """By kind: the replies that held no move, and the episodes that were `unfinished`."""
        return self._env.failures

    def cases(
        self,
        split: str = "train",
        seeds: int | None = None,
        *,
        salt: str | None = None,
        objectives: Sequence[str] | None = None,
        levels: Level | Sequence[Level] | None = None,
        repeats: int | None = None,
    ) -> list[Case]:
        """The episodes that `middleham bench` plays with these options."""
        return self._wait(
            self._env.cases(split, seeds, salt=salt, objectives=objectives, levels=levels, repeats=repeats)
        )

    def reset(self, case: Case | None = None, **options: str | int | None) -> Step:
        """Starts that case. `options` are those of `episode start`, such as `seed` or `level`."""
        return self._wait(self._env.reset(case, **options))

    def reset_to(self, record: Record | StrPath, turn: int | None = None, seat: Seat | None = None) -> Step:
        """Starts a copy of a record's episode, as it stood after that many turns. It is practice."""
        return self._wait(self._env.reset_to(record, turn, seat))

    def step(self, reply: Any, *, cut_off: bool = False) -> Step:
        """`reply` is the model's text, or its whole message. If `cut_off`, it reached its token limit."""
        return self._wait(self._env.step(reply, cut_off=cut_off))

    def finish(self) -> Step:
        """For a rollout that stops early: plays the game's idle move to the end, and counts `unfinished`."""
        return self._wait(self._env.finish())

    def fork(self, turn: int | None = None) -> Self:
        """Another environment, in a copy of this episode as it stands, or stood after that many turns."""
        twin = copy.copy(self)
        twin._wrap(self._wait(self._env.fork(turn)))
        twin._adopt()
        return twin

    def close(self) -> None:
        """Leaves an unfinished episode, which gets no record."""
        self._close_here()

"""The games for several seats in PettingZoo's Parallel API. `docs/training.md` is the manual."""

import random
from collections import Counter
from typing import Any

from middleham.blocking import Blocking, wait_for
from middleham.chat import ChatSettings
from middleham.chat_seat import Terms
from middleham.chat_server import ChatServer
from middleham.chat_steps import Step
from middleham.chat_table import ChatTable
from middleham.errors import BadInput
from middleham.extras import require
from middleham.places import new_record_name, records_folder
from middleham.private_server import PrivateServer, StrPath
from middleham.records import Entry, Record, Seat
from middleham.splits import check_split, seeds_of

require("pettingzoo", "pettingzoo")

from pettingzoo import ParallelEnv

from middleham.gym_spaces import LONGEST_TEXT, AnyText

__all__ = ["MiddlehamParallelEnv", "parallel_env"]

BySeat = dict[Seat, Any]


class MiddlehamParallelEnv(Blocking, ParallelEnv):
    """An agent is a seat. Its observation is the game's text, and its action a line or a model's whole reply.

    Its `info` has `to_move`, and the `messages` and `tools` that a model would be sent. The action of a seat
    that is not to move is passed over. The arguments are as for `ChatEnv`. Seeds are drawn from `split`.
    """

    metadata = {"name": "middleham_v0", "render_modes": ["ansi"]}  # noqa: RUF012

    def __init__(
        self,
        rules: str = "market",
        *,
        objective: str | None = None,
        split: str = "train",
        mode: str = "prompt",
        reward: str | None = None,
        progress: bool = False,
        server: str | PrivateServer | None = None,
        name: str = "pettingzoo",
        records: StrPath | None = None,
        timeout: float = 300,
        render_mode: str | None = None,
    ) -> None:
        self._seeds, self._dice = seeds_of(check_split(split)), random.Random()
        self._records = records_folder(records) if records else None
        self.render_mode, self._texts = render_mode, dict[Seat, str]()
        self.failures = Counter[str]()
        chat_server = ChatServer(server, None, None, timeout)
        brief = wait_for(chat_server.brief(rules, name))
        at_tables = [one for one in brief.objectives if len(brief.seats_of(one)) > 1]
        if not at_tables or objective not in (None, *at_tables):
            choices = f"choose {' or '.join(at_tables)}" if at_tables else "use Gymnasium or ChatEnv"
            raise BadInput(
                f"PettingZoo needs a game for several seats, and {objective or rules} is none: {choices}"
            )
        self._setup: Entry = {"rules": rules, "objective": objective or at_tables[0]}
        seats = brief.seats_of(self._setup["objective"])
        terms = Terms.of(brief, ChatSettings.of(brief, mode), reward, progress, name)
        self._table = ChatTable(chat_server, terms, seats)
        super().__init__(self._table.close)
        self.possible_agents, self.agents = list(seats), list[Seat]()
        self.observation_spaces = {seat: AnyText(LONGEST_TEXT, min_length=0) for seat in seats}
        self.action_spaces = {seat: AnyText(LONGEST_TEXT, min_length=0) for seat in seats}

    @property
    def record(self) -> Record | None:
        """Of the last game that was finished."""
        return self._table.record

    def observation_space(self, agent: Seat) -> AnyText:
        return self.observation_spaces[agent]

    def action_space(self, agent: Seat) -> AnyText:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Entry | None = None) -> tuple[BySeat, BySeat]:
        """`seed` decides the draws of game seeds. `options={"seed": N}` plays that very deal."""
        if seed is not None:
            self._dice.seed(int(seed))
        chosen = (options or {}).get("seed")
        setup = self._setup | {"seed": self._dice.choice(self._seeds) if chosen is None else chosen}
        self.agents = []
        steps = self._wait(self._table.reset(setup))
        self.agents = list(self.possible_agents)
        return self._shown(steps)

    def step(self, actions: BySeat) -> tuple[BySeat, BySeat, BySeat, BySeat, BySeat]:
        steps = self._wait(self._table.step(actions))
        self.failures.update(step.failure for step in steps.values() if step.failure)
        ended = {seat: step.done for seat, step in steps.items()}
        self.agents = [seat for seat in self.agents if not ended[seat]]
        if not self.agents and self.record and self._records:
            self.record.save(self._records / new_record_name())
        texts, infos = self._shown(steps)
        return (
            texts,
            {seat: step.reward for seat, step in steps.items()},
            ended,
            dict.fromkeys(steps, False),
            infos,
        )

    def render(self) -> str | None:
        shown = "\n\n".join(f"[{seat}]\n{text}" for seat, text in self._texts.items() if text)
        return shown if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._close_here()

    def _shown(self, steps: dict[Seat, Step]) -> tuple[BySeat, BySeat]:
        self._texts = {
            seat: step.text[:LONGEST_TEXT] if step.messages or step.done else ""
            for seat, step in steps.items()
        }
        infos = {
            seat: {"to_move": bool(step.messages), "messages": step.messages, "tools": step.tools}
            | {"failure": step.failure, "scores": step.scores}
            for seat, step in steps.items()
        }
        return dict(self._texts), infos


parallel_env = MiddlehamParallelEnv

"""Inspect's solver and scorer: the model is asked as `middleham bench` asks it, and the server scores."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress

import anyio
from inspect_ai.model import ChatMessageUser, Model, ModelOutput, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from middleham.briefs import Brief
from middleham.chat import Chat, ChatSettings, tools_of
from middleham.connection import Connection, Reply
from middleham.driver import Driver
from middleham.errors import MiddlehamError, ProviderFailed
from middleham.inspect_calls import call_entry, chat_messages, is_overflow, tool_infos
from middleham.keys import known_secrets, redacted
from middleham.model_player import ModelPlayer
from middleham.observation import Observation
from middleham.places import new_record_name, records_folder
from middleham.private_server import shared_servers
from middleham.prompts import Messages
from middleham.records import Entry, Record
from middleham.replies import ParsedReply
from middleham.setups import Case, start_line
from middleham.text import shorten
from middleham.unusable import ReplyTally
from middleham.wire import Address

_RESULT = "middleham:result"
_LEAVE_SECONDS = 10
# For a reply that was broken off. Inspect retries other failures itself.
_ATTEMPTS = 3


@solver
def play(
    records: str,
    corpus: str | None = None,
    scenario: str | None = None,
    free_commands: bool = False,
    mode: str = "prompt",
) -> Solver:
    # Inspect may use one solver for several models.
    tallies: dict[str, ReplyTally] = defaultdict(ReplyTally)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model = get_model()
        tally = tallies[str(model)]
        tally.check()
        server = await asyncio.to_thread(shared_servers.take, corpus, scenario)
        async with await Connection.open(Address.parse(server.address)) as connection:
            await connection.hello(str(model), server.token)
            case = Case(**state.metadata["case"])
            await _Sample(connection, model, state, records).play(case, tally, free_commands, mode)
        return state

    return solve


@scorer(metrics={"*": [mean(), stderr()]})
def game_scores() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        result = state.store.get(_RESULT)
        if result is None:
            return Score.unscored(explanation="The episode was stopped before its end, so it has no scores.")
        return Score(
            value={"success": float(result["outcome"] == "won"), **result["scores"]},
            explanation=result["text"],
            metadata={"record": result["record"]},
        )

    return score


class _Sample:
    """Gives the driver Inspect's model, and keeps its calls."""

    def __init__(self, connection: Connection, model: Model, state: TaskState, records: str) -> None:
        self._connection, self._model, self._state = connection, model, state
        self._path = records_folder(records) / new_record_name()
        self._calls: list[Entry] = []
        self._keys = known_secrets()
        self._last = connection.greeting

    async def play(self, case: Case, tally: ReplyTally, free_commands: bool, mode: str) -> None:
        self._rules = case.start["rules"]
        briefs = map(Brief.from_json, await self._connection.answer("rules"))
        brief = next(brief for brief in briefs if brief.name == self._rules)
        self._settings = ChatSettings.of(brief, mode, free_commands=free_commands)
        player = ModelPlayer(Chat(brief, self._settings), self._ask, self._read, tally)
        driver = Driver(self._connection, player, self, self._note)
        self._state.messages = []
        try:
            record = await driver.play(start_line(case.start))
        except BaseException as failure:
            # Only its kind is kept, since a provider's message may quote a key.
            driver.failure = f"{type(failure).__name__}: see Inspect's log"
            driver.fault = _fault(failure)
            # Inspect's time limit cancels every wait that is not shielded.
            with anyio.move_on_after(_LEAVE_SECONDS, shield=True), suppress(MiddlehamError):
                self._save(await driver.leave(), driver)
            raise
        self._save(record, driver)
        if driver.failure:
            raise MiddlehamError(driver.failure)
        seen = Observation.of(self._last.text, self._last.state, record.end_of(driver.seat))
        self._state.store.set(_RESULT, seen.to_json() | {"record": str(self._path)})

    def claim_calls(self) -> list[Entry]:
        calls, self._calls = self._calls, []
        return calls

    def unused_calls(self) -> list[Entry]:
        return []

    def _note(self, move: ParsedReply, reply: Reply) -> None:
        self._last = reply

    async def _ask(self, request: Messages) -> Entry:
        output, call = await self._answered(request)
        # These messages are the game as a reader of the log would follow it.
        self._state.output = output
        self._state.messages += [ChatMessageUser(content=self._last.text), output.message]
        return call

    async def _answered(self, request: Messages) -> tuple[ModelOutput, Entry]:
        for _ in range(_ATTEMPTS):
            began = time.monotonic()
            output = await self._model.generate(
                chat_messages(request), tool_infos(tools_of(self._settings.mode))
            )
            if is_overflow(output):
                said = shorten(redacted(output.completion, self._keys), 300)
                raise ProviderFailed(f"{self._model}: the prompt is longer than it can read: {said}")
            call = call_entry(str(self._model), output, time.monotonic() - began, self._keys)
            self._calls.append(call)
            if "failure" not in call:
                return output, call
        raise ProviderFailed(f"{self._model}: {call['failure']} (after {_ATTEMPTS} requests)")

    async def _read(self, reply: str, cut_off: bool) -> ParsedReply:
        return ParsedReply(
            **await self._connection.answer("move", rules=self._rules, reply=reply, cut_off=cut_off)
        )

    def _save(self, record: Record, driver: Driver) -> None:
        record.head_of(driver.seat)["agent"] = {"harness": "inspect", **self._settings.options()}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        record.save(self._path)


def _fault(failure: BaseException) -> str:
    if isinstance(failure, LimitExceededError) or not isinstance(failure, Exception):
        return "user"
    return "ours" if isinstance(failure, MiddlehamError) else ProviderFailed.fault

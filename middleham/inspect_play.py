"""Inspect's solver and scorer: the model is asked as `middleham bench` asks it, and the server scores."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, Model, ModelOutput, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

from middleham import prompts
from middleham.async_client import AsyncClient
from middleham.errors import MiddlehamError
from middleham.keys import known_secrets, redacted
from middleham.observation import Observation
from middleham.private_server import shared_servers
from middleham.prompter import Prompter
from middleham.prompts import Messages
from middleham.records import Entry, read_record
from middleham.replies import ParsedReply
from middleham.setups import Case

_RESULT = "middleham:result"
_LEAVE_SECONDS = 10
_BRIEFS = {
    "classic": (prompts.CLASSIC_PROMPT, prompts.HISTORY_TURNS),
    "intrigue": (prompts.INTRIGUE_PROMPT, prompts.INTRIGUE_HISTORY_TURNS),
}


@solver
def play(records: str, corpus: str | None = None, scenario: str | None = None) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model = get_model()
        server = await asyncio.to_thread(shared_servers.take, corpus, scenario)
        async with AsyncClient(server, name=str(model), records=records) as client:
            await _Episode(client, model, state).play(Case(**state.metadata["case"]))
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


class _Episode:
    def __init__(self, client: AsyncClient, model: Model, state: TaskState) -> None:
        self._client, self._model, self._state = client, model, state
        self._additions: list[Entry] = []
        self._keys = known_secrets()

    async def play(self, case: Case) -> None:
        brief = _BRIEFS.get(case.start["rules"])
        prompter = Prompter(*brief) if brief else None
        seen = await self._client.reset(case)
        self._state.messages = []
        try:
            while not seen.done:
                seen = await self._take_turn(seen, prompter)
        except BaseException as failure:
            # Only its kind is kept, since a provider's message may quote a key.
            cause = f"{type(failure).__name__}: see Inspect's log"
            # Inspect's time limit cancels every wait that is not shielded.
            with anyio.move_on_after(_LEAVE_SECONDS, shield=True), suppress(MiddlehamError):
                self._complete((await self._client.step("episode leave")).record, cause)
            raise
        self._complete(seen.record)
        self._state.store.set(_RESULT, seen.to_json())

    async def _take_turn(self, seen: Observation, prompter: Prompter | None) -> Observation:
        if prompter:
            request = prompter.request(seen.text, dict(seen.state["episode"]))
        else:
            request = await self._client._ask("jazz_request", chart=seen.text)
        began = time.monotonic()
        output = await self._model.generate(_chat(request))
        reply = redacted(output.completion, self._keys)
        cut_off = not output.empty and output.stop_reason in ("max_tokens", "model_length")
        if prompter:
            move = prompter.move(reply, cut_off)
        else:
            move = await self._jazz_move(reply, cut_off)
        call = self._call(output, reply, time.monotonic() - began)
        self._additions.append({"calls": [call]} | ({"parse_failure": move.failure} if move.failure else {}))
        # Each request stands alone. The messages are the game as a reader of the log would follow it.
        self._state.output = output
        self._state.messages.append(ChatMessageUser(content=seen.text))
        if not output.empty:
            self._state.messages.append(output.message)
        seen = await self._client.step(move.line)
        if seen.error:
            raise MiddlehamError(f"the server refused a line: {seen.text}")
        return seen

    async def _jazz_move(self, reply: str, cut_off: bool) -> ParsedReply:
        return ParsedReply(**await self._client._ask("jazz_move", reply=reply, cut_off=cut_off))

    def _call(self, output: ModelOutput, reply: str, latency: float) -> Entry:
        usage = output.usage
        cached = (
            ((usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)) if usage else 0
        )
        return {
            "role": "player",
            "model": str(self._model),
            "settings": {},
            "reply": reply,
            "reasoning": None,
            "finish_reason": None if output.empty else output.stop_reason,
            "prompt_tokens": usage and usage.input_tokens + cached,
            "completion_tokens": usage and usage.output_tokens,
            "cost": usage and usage.total_cost,
            "latency": round(latency, 4),
            "attempts": 1,
        }

    def _complete(self, path: Path | None, failure: str | None = None) -> None:
        """Adds the model's calls to the server's record, as `middleham bench` does."""
        if path is None:
            return
        record = read_record(path)
        record.header["agent"] = {"harness": "inspect"}
        for entry, addition in zip((*record.turns, record.end), self._additions, strict=False):
            entry.update(addition)
        if failure:
            record.end |= {"outcome": "error", "error": failure}
        record.save(path)


def _chat(request: Messages) -> list[ChatMessage]:
    kinds: dict[str, Any] = {"system": ChatMessageSystem, "user": ChatMessageUser}
    return [kinds[message["role"]](content=message["content"]) for message in request]

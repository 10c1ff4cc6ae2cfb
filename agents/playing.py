"""Takes an agent through one episode over a connection, and completes the server's record of it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from agents.calls import ModelFailed
from agents.journal import Journal
from agents.move_batcher import MoveBatcher
from agents.players import Agent, Dismissable
from middleham.connection import Connection, Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.observation import MOST_IDLE_LINES, Observation
from middleham.records import Entry, Record, parse_record
from middleham.replies import ParsedReply
from middleham.text import shorten

SERVER_JUDGE_TRIES = 3
# The agent reads these refusals, as a person would, and goes on.
_AGENTS_OWN_SLIPS = ("refused", "too_long")


@dataclass
class Playing:
    """`show` is told each line that is typed, and its reply."""

    connection: Connection
    agent: Agent
    journal: Journal
    show: Callable[[ParsedReply, Reply], None] = lambda move, reply: None
    batcher: MoveBatcher = field(default_factory=MoveBatcher)
    _additions: list[Entry] = field(default_factory=list)

    async def play(self, start_line: str) -> Record:
        """An agent that fails ends the episode as an error. A lost server raises `Disconnected`."""
        reply = await self._send(ParsedReply(start_line))
        if reply.error:
            raise BadInput(reply.text)
        last = None
        try:
            reply = await self._play_to_the_end(reply)
            record = self._completed(reply)
            if record.end["outcome"] == "left":
                record.end |= {"outcome": "error", "error": "the agent left before the end"}
            else:
                last = Observation.of(reply.text, reply.state, record.end)
        except ModelFailed as failure:
            record = await self.leave()
            record.end |= {"outcome": "error", "error": str(failure)}
        finally:
            if isinstance(self.agent, Dismissable):
                await self.agent.dismiss(last)
        return record

    async def _play_to_the_end(self, reply: Reply) -> Reply:
        idle_lines = 0
        while "record" not in reply.state:
            if idle_lines == MOST_IDLE_LINES:
                answer = shorten(reply.text, 200)
                raise ModelFailed(f"{idle_lines} lines in a row spent no turn. The last reply: {answer}")
            reply = await self._take_turn(await self.batcher.gather(self.agent.move(reply)))
            idle_lines = 0 if "valid" in reply.state else idle_lines + 1
        return reply

    async def leave(self) -> Record:
        reply = await self.connection.send("episode leave")
        if "record" not in reply.state:
            raise MiddlehamError("the episode had already ended")
        return self._completed(reply)

    async def _take_turn(self, move: ParsedReply) -> Reply:
        reply = await self._send(move)
        if reply.error == "interrupted" and "episode" in reply.state:
            reply = await self._send(move)
        # A server's own judge may be down for a moment. The turn was not spent, so the line is typed again.
        for wait in range(1, SERVER_JUDGE_TRIES):
            if reply.error == "judge_failed":
                await asyncio.sleep(wait)
                reply = await self._send(move)
        if reply.error == "judge_failed":
            raise ModelFailed(f"the server's judge failed {SERVER_JUDGE_TRIES} times")
        if reply.error and reply.error not in _AGENTS_OWN_SLIPS:
            raise MiddlehamError(f"the server refused a line: {reply.text}")
        if "valid" in reply.state:
            self._additions.append({"calls": self.journal.claim_calls(), "parse_failure": move.failure})
        return reply

    async def _send(self, move: ParsedReply) -> Reply:
        reply = await self.connection.send(move.line)
        self.show(move, reply)
        return reply

    def _completed(self, last: Reply) -> Record:
        record = parse_record(last.state["record"], f"the record from {self.connection.address}")
        # The server has a turn more than we have additions if we stopped waiting for its reply.
        for turn, addition in zip(record.turns, self._additions, strict=False):
            addition["calls"] += turn.get("calls", ())
            turn.update({key: value for key, value in addition.items() if value})
        if unplayed := self.journal.claim_calls() + self.journal.unused_calls():
            record.end["calls"] = [*record.end.get("calls", ()), *unplayed]
        return record

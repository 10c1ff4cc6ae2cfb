"""Takes an agent through one episode over a connection, and completes the server's record of it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from agents.calls import ModelFailed
from agents.journal import Journal
from agents.players import Agent
from middleham.connection import Connection, Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.records import Entry, Record, parse_record
from middleham.replies import ParsedReply

SERVER_JUDGE_TRIES = 3


@dataclass
class Playing:
    """`show` is told each line that is typed, and its reply."""

    connection: Connection
    agent: Agent
    journal: Journal
    show: Callable[[ParsedReply, Reply], None] = lambda move, reply: None
    _additions: list[Entry] = field(default_factory=list)

    async def play(self, start_line: str) -> Record:
        """A model that fails ends the episode as an error. A lost server raises `Disconnected`."""
        reply = await self._send(ParsedReply(start_line))
        if reply.error:
            raise BadInput(reply.text)
        try:
            while "record" not in reply.state:
                reply = await self._take_turn(await self.agent.move(reply))
        except ModelFailed as failure:
            record = await self.leave()
            record.end |= {"outcome": "error", "error": str(failure)}
            return record
        return self._completed(reply)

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
        if reply.error:
            raise MiddlehamError(f"the server refused a line: {reply.text}")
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


def start_line(setup: Entry) -> str:
    """The command that starts an episode with this `objective`, and any other options that are set."""
    options = (
        f"{name}={value}" for name, value in setup.items() if name != "objective" and value is not None
    )
    return " ".join(("episode start", setup["objective"], *options))

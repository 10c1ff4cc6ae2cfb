"""Takes an agent through one seat of an episode, and adds its model calls to the server's record.

`middleham agent`, `middleham bench` and the Inspect tasks all play through it.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from middleham.connection import Connection, Reply
from middleham.errors import AgentFailed, BadInput, Forfeit, MiddlehamError
from middleham.observation import MOST_IDLE_LINES, Observation, has_ended, is_waiting, seat_of
from middleham.records import SOLO, Entry, Record, Seat, parse_record
from middleham.replies import ParsedReply
from middleham.text import shorten
from middleham.wire import WAIT_LINE

SERVER_JUDGE_TRIES = 3
# The agent reads these refusals, as a person would, and goes on.
_AGENTS_OWN_SLIPS = ("refused", "too_long", "late")


class Agent(Protocol):
    """Plays one episode. It sees what a player sees and nothing else."""

    async def move(self, reply: Reply) -> ParsedReply:
        """The next line to type, given all that has come since the last one."""


@runtime_checkable
class Dismissable(Protocol):
    """An agent that holds something until its episode is over."""

    async def dismiss(self, last: Observation | None) -> None:
        """`last` is None unless the episode reached its end."""


class Calls(Protocol):
    """The model calls that were made for one seat, as its record keeps them."""

    def claim_calls(self) -> list[Entry]:
        """Those since the last claim."""

    def unused_calls(self) -> list[Entry]:
        """Those that were paid for before a resume, and not needed again."""


def record_in(reply: Reply, connection: Connection) -> Record | None:
    text = reply.state.get("record")
    return parse_record(text, f"the record from {connection.address}") if text else None


def check_in_episode(reply: Reply) -> None:
    if "episode" not in reply.state:
        raise MiddlehamError(f"the episode broke off: {reply.text}")


def check_taken(reply: Reply) -> Reply:
    """Raises for a refusal that is not the agent's own doing."""
    if reply.error not in (None, "waiting", *_AGENTS_OWN_SLIPS) and not has_ended(reply.state):
        raise MiddlehamError(f"the server refused a line: {reply.text}")
    return reply


@dataclass
class Driver:
    """`show` is told each line that is typed, and its reply. Each move is awaited through `pace`.

    `failure` says why the agent did not play to the end, and `fault` whose doing that was.
    """

    connection: Connection
    agent: Agent
    calls: Calls
    show: Callable[[ParsedReply, Reply], None] = lambda move, reply: None
    pace: Callable[[Awaitable[ParsedReply]], Awaitable[ParsedReply]] = lambda thought: thought
    failure: str | None = None
    fault: str = AgentFailed.fault
    seat: Seat = SOLO
    # In an episode that is taken up again.
    moves_before: int = 0
    _additions: dict[int, Entry] = field(default_factory=dict)
    # The replies to the lines that have spent no turn since the last one that did.
    _asides: list[str] = field(default_factory=list)

    async def play(self, start_line: str) -> Record:
        """Plays an episode alone, or with the house. A lost server raises `Disconnected`."""
        return self._completed(await self.take_part(start_line))

    async def take_part(self, first_line: str) -> Record | None:
        """Plays until the end, or until the agent fails. There is no record while others play on."""
        reply = await self._send(ParsedReply(first_line))
        if reply.error:
            raise BadInput(reply.text)
        last = None
        try:
            reply = await self._play_to_the_end(reply)
            record = self._record_in(reply)
            if record is None or record.end_of(self.seat)["outcome"] == "left":
                self.failure, self.fault = "the agent left before the end", Forfeit.fault
            else:
                last = Observation.of(reply.text, reply.state, record.end_of(self.seat))
        except AgentFailed as failure:
            self.failure, self.fault = str(failure), failure.fault
            record = self._record_in(await self.connection.send("episode leave"))
        finally:
            if isinstance(self.agent, Dismissable):
                await self.agent.dismiss(last)
        return record

    async def leave(self) -> Record:
        """For an episode whose `play` was cut short."""
        return self._completed(self._record_in(await self.connection.send("episode leave")))

    def add_calls(self, record: Record) -> None:
        """Puts the seat's calls beside the moves that they led to, and any failure at the end."""
        moves = record.moves()
        for number, addition in self._additions.items():
            move = moves[self.seat, number]
            addition["calls"] += move.get("calls", ())
            move.update({key: value for key, value in addition.items() if value})
        end = record.end_of(self.seat)
        if unplayed := self.calls.claim_calls() + self.calls.unused_calls():
            end["calls"] = [*end.get("calls", ()), *unplayed]
            if self._asides:
                end["asides"] = self._asides
        if self.failure:
            record.mark_failed(self.seat, self.failure, self.fault)

    def _completed(self, record: Record | None) -> Record:
        if record is None:
            left = f"{self.failure}. The others play on, so the table's record stays on the server"
            raise MiddlehamError(left if self.failure else "the episode had already ended")
        self.add_calls(record)
        return record

    def _record_in(self, reply: Reply) -> Record | None:
        return record_in(reply, self.connection)

    async def _play_to_the_end(self, reply: Reply) -> Reply:
        idle_lines = 0
        while not has_ended(reply.state):
            if is_waiting(reply.state):
                reply = await self._send(ParsedReply(WAIT_LINE))
                continue
            check_in_episode(reply)
            if idle_lines == MOST_IDLE_LINES:
                answer = shorten(reply.text, 200)
                raise Forfeit(f"{idle_lines} lines in a row spent no turn. The last reply: {answer}")
            reply = await self._take_turn(await self.pace(self.agent.move(reply)))
            idle_lines = 0 if "valid" in reply.state else idle_lines + 1
        return reply

    async def _take_turn(self, move: ParsedReply) -> Reply:
        reply = await self._send(move)
        if reply.error == "interrupted" and reply.state["place"] == "episode":
            reply = await self._send(move)
        # A server's own judge may be down for a moment. The turn was not spent, so the line is typed again.
        for wait in range(1, SERVER_JUDGE_TRIES):
            if reply.error == "judge_failed":
                await asyncio.sleep(wait)
                reply = await self._send(move)
        if reply.error == "judge_failed":
            raise AgentFailed(f"the server's judge failed {SERVER_JUDGE_TRIES} times")
        if "valid" in check_taken(reply).state:
            # Alone, a player moves in every round.
            number = reply.state.get("round", self.moves_before + len(self._additions) + 1)
            calls, asides, self._asides = self.calls.claim_calls(), self._asides, []
            # Without them, a model's later requests could not be rebuilt.
            asides = asides if any(call.get("role") == "player" for call in calls) else []
            self._additions[number] = {"calls": calls, "asides": asides, "parse_failure": move.failure}
        else:
            self._asides.append(reply.text)
        return reply

    async def _send(self, move: ParsedReply) -> Reply:
        reply = await self.connection.send(move.line)
        if "episode" in reply.state:
            self.seat = seat_of(reply.state)
        self.show(move, reply)
        return reply

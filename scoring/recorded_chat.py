"""What a seat's model was sent, rebuilt from a record by the chat that sent it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from middleham.briefs import Brief
from middleham.chat import Chat, ChatSettings, mode_of, tools_of
from middleham.conversation import reply_message
from middleham.errors import BadInput, ProviderFailed
from middleham.prompts import Messages
from middleham.records import SOLO, Entry, Record, Seat
from middleham.text import text_hash
from scoring.seats_past import SeatsPast, Unsettled, head_of
from world.registry import rule_set

__all__ = ["Asked", "Unsettled", "request_of", "requests_of"]


class Asked(NamedTuple):
    """One request, and the model's `reply` as a message. It was `played` unless its `line` spent no turn.

    A request that got no answer has an empty `reply` and `line`.
    """

    turn: int
    messages: Messages
    tools: list[Entry] | None
    reply: Entry
    line: str
    failure: str | None
    played: bool


def requests_of(
    record: Record, seat: Seat = SOLO, prompts: Iterable[str] = (), as_if: str | None = None
) -> Iterator[Asked]:
    """Each request of the seat that the record settles, in order. Then it raises `Unsettled` if one is left.

    `prompts` are system prompts that may have been used, for a record that has only the hash of its own.
    `as_if` is a mode. It gives what a model would have been sent had it made the same moves, whoever did.
    """
    return _requests(record, seat, prompts, as_if, unanswered=False)


def _requests(
    record: Record, seat: Seat, prompts: Iterable[str], as_if: str | None, unanswered: bool
) -> Iterator[Asked]:
    brief, head = rule_set(str(record.header.get("rules"))).brief, head_of(record, seat)
    settings = ChatSettings.of(brief, as_if) if as_if else _settings(brief, head, prompts)
    past = SeatsPast(record, seat)
    chat, replies, tools = Chat(brief, settings), 0, tools_of(settings.mode)
    for exchange, played in past.exchanges(settings, bool(as_if), unanswered):
        messages = chat.repeat(exchange)
        if messages and not exchange.line:
            yield Asked(exchange.turn, messages, tools, {}, "", None, False)
        elif (messages is None) != (exchange.call is None):
            raise Unsettled(f"turn {exchange.turn} has other calls than this version would have made")
        if messages and exchange.call:
            reply = reply_message(exchange.call, replies := replies + 1, settings.mode == "tools")
            yield Asked(exchange.turn, messages, tools, reply, exchange.line, exchange.failure, played)


def request_of(record: Record, turn: int, seat: Seat = SOLO, prompts: Iterable[str] = ()) -> Asked:
    """The request whose reply was played in that turn, or the one on which the provider failed."""
    head_of(record, seat)
    failed = record.end_of(seat).get("fault") == ProviderFailed.fault
    for asked in _requests(record, seat, prompts, None, unanswered=failed):
        if asked.turn == turn and (asked.played or not asked.reply):
            return asked
        if asked.turn > turn:
            break
    turns = [number for mover, number in record.moves() if mover == seat]
    if turn in turns:
        raise Unsettled(f"the move of turn {turn} was made without asking the model")
    span = f"its moves are in turns {turns[0]} to {turns[-1]}" if turns else "it made none"
    raise BadInput(f"{seat} made no move in turn {turn}: {span}")


def _settings(brief: Brief, head: Entry, prompts: Iterable[str]) -> ChatSettings:
    agent = head.get("agent")
    if not (isinstance(agent, dict) and agent.keys() & {"settings", "harness"}):
        raise Unsettled("no model played this seat, or this is the server's copy, which lacks its calls")
    settings = ChatSettings.of(
        brief, mode_of(head), None, agent.get("history"), bool(agent.get("free_commands"))
    )
    for prompt in (settings.prompt, str(head.get("system_prompt")), *prompts):
        # Inspect's tasks always use the usual prompt, and name none.
        if agent.get("prompt") in (None, text_hash(prompt)):
            return replace(settings, prompt=prompt)
    raise Unsettled("the model had a system prompt of its own, and the record keeps only its hash")

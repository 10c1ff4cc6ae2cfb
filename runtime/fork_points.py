"""Reads a record up to the turn at which it is to be forked."""

from contextlib import suppress
from typing import NamedTuple

from agents.built_in import BuiltInPlayer, CatchesUp, house_player
from middleham.chat import ChatSettings, Exchange, mode_of
from middleham.connection import Reply
from middleham.errors import BadInput
from middleham.record_passwords import without_passwords
from middleham.records import Entry, Record, Seat, entry_line, parse_record
from middleham.text import shorten
from scoring.differences import mismatches
from scoring.recording import Recording
from scoring.restore import Restored
from scoring.seats_past import SeatsPast, Unsettled, head_of
from world.contract import Move

_COPIED = ("line", "heard", "hidden")


class ForkPoint(NamedTuple):
    """`lines` are the record's since its header. `unread` is for the `seat`, and `past` for its chat.

    `house` has each house player that goes on, with the last round that it read.
    """

    header: Entry
    recording: Recording
    lines: str
    seat: Seat
    unread: str
    past: list[Exchange]
    house: dict[Seat, tuple[BuiltInPlayer, int]]


def fork_point(text: str, turn: int | None, seat: Seat | None, chat: Entry | None) -> ForkPoint:
    """`chat` has the `rules`, `mode` and `free_commands` of a chat that will go on from there."""
    record = without_passwords(parse_record(text, "the record"))
    record.turns = [entry for entry in record.turns if entry["type"] != "leave"]
    if chat and (rules_played := record.header.get("rules")) != chat["rules"]:
        raise BadInput(f"this environment plays {chat['rules']}, and not {shorten(str(rules_played), 40)}")
    seat = _chosen_seat(record, seat)
    played = sum(entry["type"] != "move" for entry in record.turns)
    turn = played if turn is None else turn
    if not 0 <= turn <= played:
        raise BadInput(f"the episode has {played} turns, so it can't be forked after turn {turn}")
    house = _House(record, seat)
    past = SeatsPast(record, seat, turn, house.observe, for_a_fork=True)
    restored = past.restored
    entries = _copied_entries(record, restored)
    if restored.recording.over:
        raise BadInput(f"the episode is over after turn {turn}: fork it after an earlier one")
    exchanges = _exchanges(past, record.head_of(seat), chat) if chat else []
    house.catch_up()
    lines = "".join(map(entry_line, entries))
    return ForkPoint(record.header, restored.recording, lines, seat, past.unread(), exchanges, house.players)


def _chosen_seat(record: Record, seat: Seat | None) -> Seat:
    if seat is None:
        seats = record.header["seats"] if record.has_seats else record.by_seat()
        played = [one for one in seats if not Record(record.head_of(one)).by_house]
        if len(played) != 1:
            raise BadInput(f"say which seat to take: {shorten(', '.join(seats), 200)}")
        return str(played[0])
    head_of(record, seat)
    return seat


def _copied_entries(record: Record, restored: Restored) -> list[Entry]:
    if restored.recording.game.deal.get("content") != record.header.get("content"):
        raise BadInput("the record can't be forked: its game's content has changed since it was played")
    if restored.obstacle:
        raise BadInput(f"the record does not replay: {restored.obstacle}")
    entries = []
    for recorded, replayed in zip(record.turns, restored.entries, strict=False):
        was, now = recorded.get("events", replayed.get("events")), replayed.get("events")
        if was != now and (what := next(mismatches(was, now, "events"), None)):
            number = replayed.get("turn") or replayed["round"]
            raise BadInput(f"the record does not replay: in turn {number}, {what}")
        entries.append(replayed | {name: recorded[name] for name in _COPIED if name in recorded})
    return entries


def _exchanges(past: SeatsPast, head: Entry, chat: Entry) -> list[Exchange]:
    """With the model's own replies if it was asked in the same way, and else with each move as a reply."""
    brief, agent = past.restored.recording.rules.brief, head.get("agent")
    settings = ChatSettings.of(brief, chat.get("mode"), free_commands=bool(chat.get("free_commands")))
    was_free = isinstance(agent, dict) and bool(agent.get("free_commands"))
    if (mode_of(head), was_free) == (settings.mode, settings.free_commands):
        with suppress(Unsettled):
            return [exchange for exchange, _ in past.exchanges(settings, as_if=False)]
    return [exchange for exchange, _ in past.exchanges(settings, as_if=True)]


class _House:
    """House players remember what they meant to do, so each is taken through its moves again.

    `players` has each with the last round that it read.
    """

    def __init__(self, record: Record, taken: Seat) -> None:
        seats = record.header["seats"] if record.has_seats else {}
        self._seats = {seat for seat, head in seats.items() if seat != taken and Record(head).by_house}
        self.players: dict[Seat, tuple[BuiltInPlayer, int]] = {}
        self._put_off: dict[Seat, tuple[CatchesUp, list[str]]] = {}

    def observe(self, recording: Recording, seat: Seat, move: Move, entry: Entry) -> None:
        if seat not in self._seats:
            return
        game, now = recording.game, len(recording.rounds)
        player, read_to = self.players.get(seat) or (house_player(recording.rules, game.deal, seat, ""), -1)
        texts = [played.texts.get(seat, "") for played in recording.rounds[max(read_to, 0) :]]
        unread = "\n".join(filter(None, [game.opening(seat), *texts] if read_to < 0 else texts))
        self.players[seat] = player, now
        if read_to < 0 and isinstance(player, CatchesUp):
            self._put_off[seat] = player, []
        if seat in self._put_off:
            self._put_off[seat][1].append(unread)
        else:
            view = game.view(seat) | {"seat": seat, "waiting": False, "seconds_left": None}
            player.move(Reply(unread, {"episode": view}))

    def catch_up(self) -> None:
        """Call after the last `observe`."""
        for player, texts in self._put_off.values():
            player.catch_up(texts)

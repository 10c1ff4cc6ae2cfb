"""1,000 guests in the open town for 2 minutes, each typing a line every 2 s."""

import math
import os
import re
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import quantiles

import psutil

from benchmarks.performance.crowd_players import REPLY, Guest, Line, enter, wander
from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import public_server
from server.launcher.processes import allow_many_connections

# A reply's frame, or a remark with who said it, its speaker's number and its line's.
_EVENT = re.compile(re.escape(REPLY) + rb'|( says|You say), "This is mark (\d+)-(\d+) ')

# For each remark, by its speaker's number and its line's: when each hearer got it.
Hearings = dict[tuple[int, int], dict[int, float]]


def measure(scratch: Path, players: int = 1000, lines: int = 60, pause: float = 2) -> Iterator[Figure]:
    allow_many_connections()
    with public_server(scratch) as served:
        guests = enter(served.address, players)
        parties = {"Server": served.child("server"), "Portal": served.child("portal")}
        parties["players"] = psutil.Process()
        before, started = {name: _cpu(one) for name, one in parties.items()}, time.perf_counter()
        wander(guests, lines, pause)
        spent = {name: _cpu(one) - before[name] for name, one in parties.items()}
        for guest in guests:
            guest.socket.close()
    answered = [line for guest in guests for line in guest.lines[1:] if line.answered]
    # From when it was due, so that a late reply can't hide the wait of the line after it.
    cuts = quantiles(((line.answered - line.due) * 1000 for line in answered), n=100)
    yield Figure("reply, median", cuts[49], "ms")
    yield Figure("reply, p99", cuts[98], "ms", at_most=100)
    yield Figure("lines with no reply", players * lines - len(answered), "", at_most=0)
    yield from _remarks(guests)
    capacity = (max(line.answered for line in answered) - started) * (cores := os.cpu_count() or 1)
    for name, seconds in spent.items():
        yield Figure(f"CPU a line: the {name}", seconds / len(answered) * 1000, "ms")
        yield Figure(f"share of {cores} cores: the {name}", seconds / capacity * 100, "%")


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def _remarks(guests: list[Guest]) -> Iterator[Figure]:
    heard: Hearings = {
        (guest.number, number): {}
        for guest in guests
        for number, line in enumerate(guest.lines)
        if line.text.startswith("say ") and line.answered
    }
    wrong = sum(_read_back(guest, guests, heard) for guest in guests)
    stays = _stays(guests)
    delays, expected, missed = [], 0, 0
    for (speaker, number), hearers in heard.items():
        line = guests[speaker].lines[number]
        present = {one for one, came, left in stays[line.room] if came <= line.sent and line.answered <= left}
        expected += len(present) - 1
        # The speaker hears it too, in the reply.
        missed += len(present - hearers.keys())
        delays += [(when - line.due) * 1000 for one, when in hearers.items() if one != speaker]
    yield Figure("remarks", len(heard), "", at_least=1)
    yield Figure("hearers who were surely in the room, of all remarks", expected, "", at_least=1)
    yield Figure("of those, not reached", missed, "", at_most=0)
    yield Figure("hearers reached, with those who were coming or going", len(delays), "")
    yield Figure("a remark's delay, median", quantiles(delays)[1], "ms")
    yield Figure("a remark's delay, the longest", max(delays), "ms", at_most=1000)
    yield Figure("replies or remarks that were misdelivered or repeated", wrong, "", at_most=0)


def _read_back(guest: Guest, guests: list[Guest], heard: Hearings) -> int:
    """Adds what a guest heard, and counts what should not have reached them."""
    ends = list(accumulate(len(data) for _, data in guest.received))
    wrong = sum(line.name != guest.lines[0].name for line in guest.lines if line.answered)
    # The number of the last line that has had its reply. The greeting answers none.
    answered = -2
    for event in _EVENT.finditer(b"".join(data for _, data in guest.received)):
        if not event[1]:
            answered += 1
        elif (remark := (int(event[2]), int(event[3]))) in heard:
            said: Line = guests[remark[0]].lines[remark[1]]
            wrong += (
                guest.number in heard[remark]
                or said.room != guest.lines[answered].room
                or (event[1] == b"You say") != (remark[0] == guest.number)
            )
            heard[remark][guest.number] = guest.received[bisect_left(ends, event.end())][0]
    return wrong


def _stays(guests: list[Guest]) -> dict[str, list[tuple[int, float, float]]]:
    """For each room, who was surely there: from the reply that showed it, until they typed their way out."""
    stays = defaultdict(list)
    for guest in guests:
        arrival = guest.lines[0]
        for line in guest.lines:
            if line.room != arrival.room:
                stays[arrival.room].append((guest.number, arrival.answered, line.sent))
                arrival = line
        if arrival.answered:
            stays[arrival.room].append((guest.number, arrival.answered, math.inf))
    return stays

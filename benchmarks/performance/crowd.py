"""500 guests in the open town for 2 minutes, each typing a line every 2 s."""

import asyncio
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles

from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import public_server
from middleham.connection import Connection, Reply
from middleham.wire import Address

PLAYERS, LINES, PAUSE = 500, 60, 2
_MARK = re.compile(r"mark (\d+) in ([^.]+)\.")


@dataclass
class Tally:
    milliseconds: list[float] = field(default_factory=list)
    wrong: int = 0
    heard: Counter[str] = field(default_factory=Counter)
    # Each remark, and how many other players the speaker's own reply listed as being in the room.
    listeners: dict[str, int] = field(default_factory=dict)


def measure(scratch: Path) -> Iterator[Figure]:
    with public_server(scratch) as served:
        tally = asyncio.run(_fill_the_town(served.address))
    cuts = quantiles(tally.milliseconds, n=100)
    yield Figure("reply, median", cuts[49], "ms")
    yield Figure("reply, p99", cuts[98], "ms", at_most=100)
    yield Figure("lines with no reply", PLAYERS * LINES - len(tally.milliseconds), "", at_most=0)
    yield Figure("remarks heard by others", tally.heard.total(), "", at_least=1)
    yield Figure("replies or remarks that went to the wrong player", tally.wrong, "", at_most=0)


async def _fill_the_town(address: Address) -> Tally:
    tally = Tally()
    players = [await Connection.open(address) for _ in range(PLAYERS)]
    arrivals = await asyncio.gather(*(player.send("guest") for player in players))
    await asyncio.gather(*(_wander(*pair, tally) for pair in zip(players, arrivals, strict=True)))
    for player in players:
        player.close()
    return tally


async def _wander(player: Connection, reply: Reply, tally: Tally) -> None:
    name = reply.state["name"]
    dice, rooms = random.Random(name), {reply.state["room"]["name"]}

    def overhear(text: str) -> None:
        for mark, room in _MARK.findall(text):
            tally.heard[mark] += 1
            tally.wrong += room not in rooms and not walking

    player.on_notice, walking = overhear, False
    due = time.perf_counter() + dice.uniform(0, PAUSE)
    for _ in range(LINES):
        await asyncio.sleep(due - time.perf_counter())
        line = _next_line(reply, dice)
        walking = line.startswith("go ")
        reply = await asyncio.wait_for(player.send(line), 60)
        # From when it was due, so that a late reply can't hide the wait of the line after it.
        tally.milliseconds.append((time.perf_counter() - due) * 1000)
        rooms, walking = {reply.state["room"]["name"]}, False
        tally.wrong += reply.state["name"] != name or (line.startswith("say ") and line[4:] not in reply.text)
        due += PAUSE


def _next_line(reply: Reply, dice: random.Random) -> str:
    room, carried = reply.state["room"], reply.state["inventory"]
    choices = [
        *[f"go {dice.choice(room['exits'])}"] * 3,
        *["look"] * 2,
        "inventory",
        f"say This is mark {dice.getrandbits(60)} in {room['name']}.",
        *(f"talk {npc} What news is there of the road?" for npc in room["npcs"]),
        *(f"take {item}" for item in room["items"][:1]),
        *(f"drop {item}" for item in carried),
    ]
    return dice.choice(choices)

"""A crowd of guests on bare sockets. They share the cores with the server, so they read only their replies.

All else that arrives is stored with its time, to be counted afterwards.
"""

import heapq
import json
import random
import selectors
import socket
import time
from dataclasses import dataclass
from typing import Any

from middleham import telnet, wire

REPLY = telnet.gmcp(wire.REPLY, "")[:-2]
_END = bytes((telnet.IAC, telnet.SE))
_PATIENCE_SECONDS = 60
_DRAIN_SECONDS = 2


@dataclass(slots=True)
class Line:
    """`room` and `name` are those in its reply."""

    text: str
    due: float
    sent: float
    answered: float | None = None
    room: str = ""
    name: str = ""


class Guest:
    def __init__(self, number: int, address: wire.Address) -> None:
        self.number, self.dice = number, random.Random(number)
        self.socket = socket.create_connection(address, _PATIENCE_SECONDS)
        self.lines: list[Line] = []
        self.received: list[tuple[float, bytes]] = []
        self._unread = b""
        self._state: dict[str, Any] = {}
        self.socket.sendall(telnet.negotiation(telnet.DO, telnet.GMCP))

    def send(self, text: str, due: float) -> None:
        self.lines.append(Line(text, due, time.perf_counter()))
        self.socket.sendall(f"{text}\r\n".encode())

    def read(self) -> bool:
        """Whether a reply has come."""
        data, now = self.socket.recv(1 << 18), time.perf_counter()
        if not data:
            raise ConnectionError("the server hung up on a guest")
        self.received.append((now, data))
        data = self._unread + data
        start = data.find(REPLY)
        if start < 0 or (end := data.find(_END, start)) < 0:
            self._unread = data[-len(REPLY) :] if start < 0 else data[start:]
            return False
        self._state, self._unread = json.loads(data[start + len(REPLY) : end]), b""
        if self.lines:
            line = self.lines[-1]
            line.answered, line.room, line.name = now, self._state["room"]["name"], self._state["name"]
        return True

    def await_reply(self) -> None:
        while not self.read():
            pass

    def next_line(self) -> str:
        room, dice = self._state["room"], self.dice
        choices = [
            *[f"go {dice.choice(room['exits'])}"] * 3,
            *["look"] * 2,
            "inventory",
            f"say This is mark {self.number}-{len(self.lines)} in {room['name']}.",
            *(f"talk {npc} What news is there of the road?" for npc in room["npcs"]),
            *(f"take {item}" for item in room["items"][:1]),
            *(f"drop {item}" for item in self._state["inventory"]),
        ]
        return dice.choice(choices)


def enter(address: wire.Address, players: int) -> list[Guest]:
    """Guests at the gate. They come in a hundred at a time, so that none waits long for its login."""
    guests = [Guest(number, address) for number in range(players)]
    for start in range(0, players, 100):
        for guest in guests[start : start + 100]:
            guest.await_reply()
            guest.send("guest", time.perf_counter())
        for guest in guests[start : start + 100]:
            guest.await_reply()
            guest.socket.setblocking(False)
    return guests


def wander(guests: list[Guest], lines: int, pause: float) -> None:
    """Each guest types a line every `pause` seconds, or as soon after as the last one has its reply."""
    selector, now = selectors.DefaultSelector(), time.perf_counter()
    for guest in guests:
        selector.register(guest.socket, selectors.EVENT_READ, guest)
    agenda = sorted((now + guest.dice.uniform(0, pause), guest.number) for guest in guests)
    wandering, last_reply = len(guests), now
    while now < last_reply + (_PATIENCE_SECONDS if wandering else _DRAIN_SECONDS):
        for key, _ in selector.select(agenda[0][0] - now if agenda else 0.1):
            if (guest := key.data).read():
                last_reply = guest.lines[-1].answered
                if len(guest.lines) > lines:
                    wandering -= 1
                else:
                    heapq.heappush(agenda, (guest.lines[-1].due + pause, guest.number))
        now = time.perf_counter()
        while agenda and agenda[0][0] <= now:
            due, number = heapq.heappop(agenda)
            guests[number].send(guests[number].next_line(), due)

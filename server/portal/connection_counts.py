"""Counts open connections, and refuses those past the limits."""

from collections import Counter

from runtime.limits import Limits, OverLimit


class ConnectionCounts:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._members: dict[int, str] = {}
        self._counts: Counter[str] = Counter()

    def admit(self, connection: object, address: str) -> None:
        if len(self._members) >= self._limits.connections:
            raise OverLimit(f"This server is full: its limit is {self._limits.connections} connections.")
        if self._counts[address] >= (most := self._limits.for_address("connections_per_address", address)):
            raise OverLimit(f"This server's limit is {most} connections from one address.")
        self._members[id(connection)] = address
        self._counts[address] += 1

    def release(self, connection: object) -> None:
        if address := self._members.pop(id(connection), None):
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]

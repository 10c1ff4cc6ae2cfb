"""One player's round trip over telnet: `python -m benchmarks.round_trip`."""

import socket
import statistics
import time
from itertools import cycle, islice

from server.launcher.processes import private_server

ROUNDS = 1000


def round_trip(connection: socket.socket, line: str) -> tuple[float, bytes]:
    started = time.perf_counter()
    connection.sendall(f"{line}\r\n".encode())
    reply = read_reply(connection)
    return (time.perf_counter() - started) * 1000, reply


def read_reply(connection: socket.socket) -> bytes:
    reply = b""
    while not reply.endswith(b"> "):
        if not (data := connection.recv(65536)):
            raise ConnectionError("the server closed the connection")
        reply += data
    return reply


def measure(connection: socket.socket, name: str, lines: list[str], start: str | None = None) -> None:
    """With `start`, an episode is begun again whenever one ends. That is not timed."""
    times, needs_start = [], True
    for line in islice(cycle(lines), ROUNDS):
        if start and needs_start:
            round_trip(connection, start)
        milliseconds, reply = round_trip(connection, line)
        times.append(milliseconds)
        needs_start = b"Objective" in reply
    print(f"{name:<34}{statistics.median(times):>8.2f}{statistics.quantiles(times, n=100)[98]:>8.2f}")


def main() -> None:
    with private_server() as server, socket.create_connection(server.telnet) as connection:
        read_reply(connection)
        round_trip(connection, "guest")
        print(f"{f'ms, over {ROUNDS} lines each':<34}{'median':>8}{'p99':>8}")
        measure(connection, "open town: look", ["look"])
        measure(connection, "open town: go", ["n", "s"])
        measure(connection, "open town: take, drop", ["take old map", "drop old map"])
        errand = ["n", "n", *["talk captain What news is there of the road?", "look"] * 3, "s", "s"]
        measure(connection, "open town: go, talk, look", errand)
        measure(connection, "episode: go, talk, look", errand, "episode start gain_watch_trust seed=1")


if __name__ == "__main__":
    main()

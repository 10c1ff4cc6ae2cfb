"""An OpenAI-compatible model on loopback, in a process of its own, that wanders and makes small talk.

It never wins, so every episode runs to its last turn. The tests' stub has a thread for each connection,
which would take a core from what is being measured.
"""

import asyncio
import json
import logging
import random
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.request import urlopen

from aiohttp import web

from agents.inquest.players import RandomPlayer
from agents.market.simple import RandomTrader
from middleham.connection import Reply
from middleham.prompts import LINE_QUESTION

_SAMPLES = 1000
_NEWS = ("the road", "the market", "the tariffs", "the weather", "the guild", "the temple", "the forest")


@dataclass(frozen=True)
class Stub:
    url: str

    @property
    def options(self) -> tuple[str, ...]:
        return ("--agent", "openai/stub", "--api-base", self.url)

    def calls(self) -> int:
        return int(self._ask("calls"))

    def prompts(self) -> list[Any]:
        """Those of the first calls."""
        return list(self._ask("prompts"))

    def _ask(self, name: str) -> Any:
        with urlopen(f"{self.url}/tally/{name}") as response:
            return json.load(response)


@contextmanager
def stub_model(delay: float = 0) -> Iterator[Stub]:
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        command = [sys.executable, "-m", __name__, str(listener.fileno()), str(delay)]
        process = subprocess.Popen(command, pass_fds=[listener.fileno()])
        try:
            yield Stub(f"http://127.0.0.1:{listener.getsockname()[1]}/v1")
        finally:
            process.kill()
            process.wait()


def _reply(question: str, dice: random.Random) -> str:
    """Where a line is wanted, the game's own `random` player reads the whole transcript, and moves."""
    if not question.endswith(LINE_QUESTION):
        return json.dumps(_move(question, dice))
    player = RandomPlayer if "Questions left" in question else RandomTrader
    return player("", str(dice.random())).move(Reply(question, {}))


def _move(question: str, dice: random.Random) -> dict[str, Any]:
    """About two turns in five are speech, as in CrucibleBench's published runs."""
    listed = dict(line.split(": ", 1) for line in question.split("\n")[-6:] if ": " in line)
    if listed["People here"] != "none" and dice.random() < 0.65:
        news = " and ".join(dice.sample(_NEWS, 2))
        message = f"I came in this morning after {dice.randint(2, 99)} days on foot. What news of {news}?"
        return {
            "command": "talk",
            "args": [dice.choice(listed["People here"].split(", "))],
            "message": message,
        }
    return {"command": "go", "args": [dice.choice(listed["Exits"].split(", "))], "message": ""}


def _serve(listener: socket.socket, delay: float) -> None:
    tally: dict[str, Any] = {"calls": 0, "prompts": []}
    dice = random.Random(1)

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        tally["calls"] += 1
        if len(tally["prompts"]) < _SAMPLES:
            tally["prompts"].append(body["messages"])
        await asyncio.sleep(delay)
        message = {"role": "assistant", "content": _reply(body["messages"][-1]["content"], dice)}
        return web.json_response(
            {"id": "stub", "object": "chat.completion", "created": 1, "model": body["model"]}
            | {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
            | {"usage": {"prompt_tokens": 500, "completion_tokens": 30, "total_tokens": 530}}
        )

    async def hand_in(request: web.Request) -> web.Response:
        return web.json_response(tally[request.match_info["name"]])

    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/v1/tally/{name}", hand_in)])
    # Contenders are killed in the middle of their requests.
    logging.disable()
    web.run_app(app, sock=listener, print=None, access_log=None, backlog=1024)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), float(sys.argv[2]))

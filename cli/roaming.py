"""Runs `middleham agent --roam`."""

import asyncio
import math
import re
import sys
from contextlib import suppress

from agents.models import Model, close_connections
from agents.roaming import Allowance, Pace, Roamer
from cli.showing import show
from middleham.connection import Connection
from middleham.errors import BadInput
from middleham.wire import Address

DEFAULT_DOLLARS = 1.0
_ANSWERING_SECONDS = 2.0


def roam(
    address: Address, model: Model, name: str | None, seconds: float, budget: float | None, calls: int
) -> None:
    if not math.isfinite(budget or 0):
        raise BadInput("--budget takes an ordinary number")
    is_priced = model.is_priced
    if budget is not None and not is_priced:
        raise BadInput(
            f"the price of {model.settings.model} is unknown, so --budget can't be kept: use --max-calls"
        )
    allowance = Allowance(calls, DEFAULT_DOLLARS if budget is None and is_priced else budget)
    pace = Pace(seconds, min(seconds, _ANSWERING_SECONDS))
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(_live(address, model, name or _name_for(model.settings.model), pace, allowance))
            print("The agent has reached its limit, and left town.", file=sys.stderr)
    finally:
        if allowance.calls_made:
            cost = f"${allowance.dollars_spent:.4f}" if is_priced else "an unknown price"
            print(f"{allowance.calls_made} model calls, at {cost}.", file=sys.stderr)


async def _live(address: Address, model: Model, name: str, pace: Pace, allowance: Allowance) -> None:
    try:
        async with await Connection.open(address) as connection:
            await connection.hello(model.settings.model)
            roamer = Roamer(connection, name, model.ask, show)
            await roamer.log_in()
            await roamer.roam(pace, allowance)
            await connection.send("quit")
    finally:
        await close_connections()


def _name_for(model: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", model.rpartition("/")[2]).strip("-")
    return (name if re.match("[A-Za-z].", name) else f"Agent-{name}")[:24]

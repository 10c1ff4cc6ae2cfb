"""The day's case: drawn from the town's secret, and the same for everyone until midnight."""

import hmac
import secrets

from evennia.server.models import ServerConfig
from twisted.internet.defer import DeferredLock
from twisted.internet.threads import deferToThread

from agents.solved_cases import first_solved
from middleham.records import Entry
from runtime.player import Refusal
from world.contract import Daily, RuleSet
from world.registry import rule_sets

_MOST_DRAWN = 100
_one_search = DeferredLock()


def daily_game() -> tuple[RuleSet, Daily]:
    """The oldest rule set that has one."""
    return next((rules, rules.daily) for rules in rule_sets() if rules.daily)


async def options_for(day: str) -> Entry:
    """The day's first call looks for the case in a thread. It is then kept, so an upgrade can't redraw it."""
    rules, daily = daily_game()
    await _one_search.acquire()
    try:
        kept_day, seed = ServerConfig.objects.conf("daily_seed") or (None, None)
        if kept_day != day:
            seed = await deferToThread(first_solved, rules, daily.solver, daily.options, _seeds(day))
            if seed is None:
                raise Refusal("No fair case was found for today. There will be a new one tomorrow.")
            ServerConfig.objects.conf("daily_seed", (day, seed))
    finally:
        _one_search.release()
    return daily.options | {"seed": seed}


def _seeds(day: str) -> list[int]:
    """Too large to search for, and telling nothing of the secret once a record has made them public."""
    if not ServerConfig.objects.conf("daily_secret"):
        ServerConfig.objects.conf("daily_secret", secrets.token_hex())
    secret = ServerConfig.objects.conf("daily_secret").encode()
    digests = (hmac.digest(secret, f"{day} {number}".encode(), "sha256") for number in range(_MOST_DRAWN))
    return [int.from_bytes(digest) % 10**18 for digest in digests]

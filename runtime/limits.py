"""What a public server lets one address, or everyone together, use. `docs/hosting.md` explains each limit."""

import ipaddress
import math
import time
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from middleham.errors import MiddlehamError

Count = Annotated[int, Field(ge=1, le=10**12)]
Amount = Annotated[float, Field(gt=0)]

_KEPT_BUCKETS = 50_000
# For each rate: its period in seconds, and what it counts.
_RATES = {
    "pages_per_minute": (60, "pages a minute"),
    "logins_per_minute": (60, "logins a minute"),
    "wrong_passwords_per_hour": (3600, "wrong passwords an hour"),
    "wrong_passwords_per_name": (600, "wrong passwords for one name in ten minutes"),
    "accounts_per_hour": (3600, "new accounts an hour"),
    "speech_per_minute": (60, "remarks to other players a minute"),
    "episodes_per_hour": (3600, "new episodes an hour"),
    "judged_lines_per_hour": (3600, "lines for its judge an hour"),
}


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # For one address.
    connections_per_address: Count = 100
    lines_per_second: Count = 100
    pages_per_minute: Count = 1200
    logins_per_minute: Count = 100
    wrong_passwords_per_hour: Count = 100
    wrong_passwords_per_name: Count = 10
    accounts_per_hour: Count = 60
    speech_per_minute: Count = 120
    episodes_per_hour: Count = 1000
    judged_lines_per_hour: Count = 3000
    loopback_factor: Count = 50
    # For everyone together.
    connections: Count = 2000
    accounts: Count = 10_000
    episodes: Count = 3000
    away_players: Count = 2000
    records_megabytes: Amount = 5000
    database_megabytes: Amount = 250
    judge_dollars_per_day: Amount = 5
    judge_calls_per_day: Count = 50_000
    # How long the server waits for a player.
    idle_minutes_at_gate: Amount = 15
    idle_minutes: Amount = 720
    held_episode_minutes: Amount = 1440
    away_minutes: Amount = 1440
    restock_seconds: Amount = 120

    @classmethod
    def lifted(cls) -> Self:
        """For a private server, whose only player is its owner."""
        return cls.model_validate(dict.fromkeys(cls.model_fields, 10**12))

    def for_address(self, name: str, address: str) -> int:
        """Many players share loopback, as in a lab's own runs. Guessing one password gets no such room."""
        count: int = getattr(self, name)
        roomy = is_loopback(address) and name != "wrong_passwords_per_name"
        return count * self.loopback_factor if roomy else count


class OverLimit(MiddlehamError):
    code = "limit"


def is_loopback(address: str) -> bool:
    return address == "::1" or address.startswith("127.")


def neighbourhood(host: str) -> str:
    """The address that limits count by. One IPv6 subscriber has a whole /64."""
    address = ipaddress.ip_address(host.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address) and not address.is_loopback:
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
    return str(address)


class Buckets:
    """A token bucket for each key. A bucket starts full, so a whole period's worth may come at once."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._debts: dict[object, tuple[float, float]] = {}

    def take(self, key: object, size: int) -> float:
        """Takes a token and gives 0, or gives the seconds until there is one."""
        now, rate = time.monotonic(), size / self._seconds
        debt, then = self._debts.pop(key, (0, now))
        debt = max(0, debt - (now - then) * rate)
        shortfall = max(0, debt + 1 - size)
        self._debts[key] = (debt if shortfall else debt + 1, now)
        if len(self._debts) > _KEPT_BUCKETS:
            del self._debts[next(iter(self._debts))]
        return shortfall / rate

    def give_back(self, key: object) -> None:
        if key in self._debts:
            debt, then = self._debts[key]
            self._debts[key] = (max(0, debt - 1), then)


class RateLimiter:
    """Counts what each address does against the rates in `Limits`."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._buckets = {name: Buckets(seconds) for name, (seconds, _) in _RATES.items()}

    def spend(self, name: str, address: str, detail: str = "") -> None:
        size = self.limits.for_address(name, address)
        if wait := self._buckets[name].take((address, detail), size):
            raise OverLimit(
                f"This server's limit is {size} {_RATES[name][1]} from one address. "
                f"Try again in {math.ceil(wait)} s."
            )

    def refund(self, name: str, address: str, detail: str = "") -> None:
        self._buckets[name].give_back((address, detail))

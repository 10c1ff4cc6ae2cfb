"""One answered model call, and the ways in which a call fails."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from middleham.errors import MiddlehamError
from middleham.prompts import Messages
from middleham.records import Entry, fields_of


@dataclass(frozen=True, slots=True)
class Call:
    """A count or a cost that is None is unknown, which is not the same as zero."""

    role: str
    model: str
    settings: dict[str, Any]
    reply: str
    reasoning: str | None
    finish_reason: str | None
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None
    latency: float
    attempts: int
    from_journal: bool = field(default=False, compare=False)

    def to_json(self) -> Entry:
        entry = fields_of(self)
        del entry["from_journal"]
        return entry


Ask = Callable[[Messages], Awaitable[Call]]
# Sends one request, with no second try, or raises `RequestFailed`.
Attempt = Callable[[], Awaitable[Call]]


@dataclass
class RequestFailed(Exception):
    """One request's failure as plain values, with no key in them. `retry_after` is in seconds."""

    cause: str
    status: int | None
    retry_after: float | None


class ModelFailed(MiddlehamError):
    """No usable answer came. It is never the model's move, and never another judge's turn."""


class ModelRefused(ModelFailed):
    """The provider turned the request down, as for a bad key or model name. Asking again won't help."""

    def __init__(self, message: str, bad_setup: bool) -> None:
        super().__init__(message)
        # Whether the fault is in the key or the model's name, so that no other request would do better.
        self.bad_setup = bad_setup

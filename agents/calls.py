"""One model call, and the ways in which a call fails."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from middleham.errors import ProviderFailed
from middleham.overflow import OVERFLOWED
from middleham.prompts import Messages
from middleham.records import Entry


@dataclass(frozen=True, slots=True)
class Call:
    """One request and what came of it, as `docs/records.md` describes it.

    A count or a cost that is None is unknown, which is not the same as zero. A call with a `failure` is kept
    only because it may be billed: no `Ask` returns one.
    """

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
    answered_by: str | None = None
    native_finish_reason: str | None = None
    refusal: str | None = None
    tool_calls: list[Entry] | None = None
    logprobs: list[Entry] | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None
    failure: str | None = None
    estimated: bool = False

    def to_json(self) -> Entry:
        entry = {name: getattr(self, name) for name in _ALWAYS_WRITTEN}
        return entry | {name: value for name in _WRITTEN_IF_SET if (value := getattr(self, name))}


_NAMES = [each.name for each in fields(Call)]
_ALWAYS_WRITTEN, _WRITTEN_IF_SET = (
    _NAMES[: _NAMES.index("from_journal")],
    _NAMES[_NAMES.index("answered_by") :],
)

Ask = Callable[[Messages], Awaitable[Call]]
# Sends one request, with no second try, or raises `RequestFailed`.
Attempt = Callable[[], Awaitable[Call]]

_watchers: ContextVar[tuple[Callable[[Call], None], ...]] = ContextVar("watchers", default=())


@contextmanager
def watching_failed_calls(watcher: Callable[[Call], None]) -> Iterator[None]:
    """Tells `watcher` at once of each request made inside it that gave no answer and may be billed."""
    token = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)


def report_failed_call(call: Call | None) -> None:
    if call:
        for watcher in reversed(_watchers.get()):
            watcher(call)


class ModelFailed(ProviderFailed):
    """No usable answer came. It is never the model's move, and never another judge's turn."""


class ModelRefused(ModelFailed):
    """The provider turned the request down, as for a bad key or model name. Asking again won't help."""

    def __init__(self, message: str, bad_setup: bool = False) -> None:
        super().__init__(message)
        # Whether the fault is in the key, the model's name or a setting, so that no request would do better.
        self.bad_setup = bad_setup


class ContextOverflow(ModelRefused):
    """The prompt is longer than the model can read."""


class OutOfCredit(ModelRefused):
    """The account has no credit left with the provider."""


FailureKind = Literal["passing", "refused", "bad_setup", "overflow", "no_credit"]


@dataclass
class RequestFailed(Exception):
    """One request's failure as plain values, with no key in them. `retry_after` is in seconds."""

    cause: str
    status: int | None = None
    retry_after: float | None = None
    kind: FailureKind = "passing"
    billed: Call | None = None

    def refusal(self) -> ModelRefused | None:
        """What to raise, unless the failure may pass."""
        if self.kind == "passing":
            return None
        if self.kind == "no_credit":
            return OutOfCredit(f"the provider has no credit left: {self.cause}")
        if self.kind == "overflow":
            return ContextOverflow(f"{OVERFLOWED}: {self.cause}")
        return ModelRefused(self.cause, self.kind == "bad_setup")

    @classmethod
    def from_json(cls, entry: Entry) -> Self:
        """From what `asdict` gave."""
        failure = cls(**entry)
        failure.billed = entry["billed"] and Call(**entry["billed"])
        return failure

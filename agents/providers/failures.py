"""Reads a failed request: what kind of failure it is, when to try again, and whether it may be billed."""

import email.utils
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from agents.calls import FailureKind
from agents.providers.answers import json_object
from agents.providers.library import litellm

_WORTH_RETRYING = (408, 409, 425, 429)
# A gateway gave up waiting, and the model behind it may have gone on.
_TIMED_OUT = (408, 504, 524)
# The HTTP clients' names for a connection that broke after the request had gone.
_CUT_OFF = {
    "ReadError",
    "ReadTimeout",
    "RemoteProtocolError",
    "ServerDisconnectedError",
    "ClientPayloadError",
}
# Gemini's passing rate limit says "You exceeded your current quota" as OpenAI does, but not its code.
_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|balance|credits)|credit balance is too low|billing_hard_limit_reached", re.I
)
_OVERFLOW = re.compile(r"context_length_exceeded|exceeds the context (length|window)|input is too long", re.I)
_FILTERED = re.compile(r'"code":\s*"(content_filter|content_policy_violation)"|input was flagged', re.I)
# Some providers answer an unknown model or parameter with 400, as they do a prompt that is too long.
_BAD_SETUP = re.compile(
    r"(not a valid|invalid|unknown|no such) model|model.{0,80}(not found|not exist)"
    r"|model identifier is invalid|unsupported (parameter|value)|api key not valid",
    re.I,
)
_OTHER_LIMIT = re.compile(r"use .?max_completion_tokens.? instead", re.I)
_RETRY_DELAY = re.compile(r'retryDelay\W+([\d.]+)s"')


class Failure:
    """An exception of litellm's, read together with the HTTP response behind it."""

    def __init__(self, error: Exception) -> None:
        self._error = error
        status = getattr(error, "status_code", None)
        self.status = status if isinstance(status, int) else None
        # litellm's message leaves out the provider's error code.
        text = _response_text(error)
        self.body = json_object(text)
        self._text = f"{error} {text}"

    @property
    def is_refusal(self) -> bool:
        return self.status is not None and 400 <= self.status < 500

    @property
    def is_filter(self) -> bool:
        return self.is_refusal and bool(_FILTERED.search(self._text))

    @property
    def kind(self) -> FailureKind:
        if self.status == 402 or (self.is_refusal and _NO_CREDIT.search(self._text)):
            return "no_credit"
        if self.status in _WORTH_RETRYING:
            return "passing"
        if isinstance(self._error, litellm().ContextWindowExceededError) or _OVERFLOW.search(self._text):
            return "overflow"
        if not self.is_refusal:
            return "passing"
        return "bad_setup" if self.status in (401, 403, 404) or _BAD_SETUP.search(self._text) else "refused"

    @property
    def advice(self) -> str:
        if _OTHER_LIMIT.search(self._text):
            return " Set max_completion_tokens in place of max_tokens, in a plan file."
        return ""

    @property
    def may_have_run(self) -> bool:
        """Whether the model may have worked on the request, though no answer says so."""
        return (
            isinstance(self._error, TimeoutError)
            or self.status in _TIMED_OUT
            or any(type(cause).__name__ in _CUT_OFF for cause in _causes(self._error))
        )

    @property
    def retry_after(self) -> float | None:
        """In seconds."""
        headers = getattr(self._error, "litellm_response_headers", None) or {}
        header, in_body = headers.get("retry-after", ""), _RETRY_DELAY.search(self._text)
        for hint, unit in ((headers.get("retry-after-ms"), 0.001), (header, 1), (in_body and in_body[1], 1)):
            with suppress(ValueError):
                if hint and (seconds := float(hint) * unit) >= 0:
                    return seconds
        date = email.utils.parsedate_tz(header)
        return wait if date and (wait := email.utils.mktime_tz(date) - time.time()) >= 0 else None


def _causes(error: BaseException | None) -> Iterator[Any]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _response_text(error: Exception) -> str:
    """The innermost response is the provider's. litellm makes up others."""
    for cause in reversed(list(_causes(error))):
        with suppress(AttributeError, RuntimeError):
            if text := cause.response.text:
                return str(text)
    return ""

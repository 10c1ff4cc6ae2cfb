"""An episode that ended because its prompt outgrew the model's context."""

import re

OVERFLOWED = "the prompt is longer than the model can read"
OVERFLOW_ADVICE = (
    "Running it again won't help, since the same prompt is sent. Start a new run with a lower `history`, "
    "or with a larger context."
)
# Inspect's tasks have the second wording, and records of the first release only the provider's.
_CAUSE = re.compile(
    rf"{OVERFLOWED}|the prompt is longer than it can read|ContextWindowExceeded|context_length_exceeded"
)


def overflowed(cause: str) -> bool:
    """`cause` is a record's `error`."""
    return _CAUSE.search(cause) is not None

"""Replies that hold no move: what they are called, and when a model has sent too many."""

from middleham.errors import Forfeit
from middleham.records import Entry

# A model is stopped once its unusable replies outnumber the others by this many. If each reply is unusable
# with a chance of 0.4, the chance that this ever happens is (0.4 / 0.6) ** 15, or 0.2%.
STOPPING_LEAD = 15
_STOPPED = "the model was stopped, since most of its replies are unusable"
_ADVICE = {
    "cut_off": "raise max_tokens",
    "empty": "a model that reasons may need a higher max_tokens",
    "tool_call": "it is offered no tools, so see whether its server adds some",
}


def why_unusable(call: Entry) -> str | None:
    """Why a call's reply is no move, whatever its text: `refused`, `filtered` or `tool_call`."""
    if call.get("native_finish_reason") == "refusal":
        return "refused"
    if call.get("finish_reason") == "content_filter":
        return "filtered"
    if call.get("refusal"):
        return "refused"
    wants_a_tool = call.get("tool_calls") or call.get("finish_reason") in ("tool_calls", "function_call")
    return "tool_call" if wants_a_tool and not call["reply"].strip() else None


def was_stopped(end: Entry) -> bool:
    """Whether this is the end of a seat whose model a `ReplyTally` stopped."""
    return str(end.get("error")).startswith(_STOPPED)


class ReplyTally:
    """One model's replies, over all the episodes that one command plays."""

    def __init__(self) -> None:
        self._usable = 0
        self._failures: dict[str, int] = {}
        self._cause: str | None = None

    def check(self) -> None:
        """Raises `Forfeit` once the model has been stopped."""
        if self._cause:
            raise Forfeit(self._cause)

    def add(self, failure: str | None) -> None:
        """Counts a reply by its `ParsedReply.failure`. An unusable one may stop the model."""
        # Part of an answer is still an answer.
        if failure in (None, "incomplete"):
            self._usable += 1
            return
        self._failures[failure] = self._failures.get(failure, 0) + 1
        unusable = sum(self._failures.values())
        if unusable - self._usable >= STOPPING_LEAD and not self._cause:
            usual = max(self._failures, key=self._failures.__getitem__)
            advice = f": {_ADVICE[usual]}" if usual in _ADVICE else ""
            self._cause = f"{_STOPPED} ({unusable} of {unusable + self._usable}, most often {usual}{advice})"
        self.check()

"""Errors whose message is written for the person who sees it."""


class MiddlehamError(Exception):
    """Something failed. The message names the cause in one line."""


class BadInput(MiddlehamError):
    """A file, an argument or a setting can't be used as it is."""


class AgentFailed(MiddlehamError):
    """An agent can't go on, so its episode ends as an error. `fault` is whose, as its record says."""

    fault = "ours"


class Forfeit(AgentFailed):
    """The agent itself ended, crashed or stalled."""

    fault = "agent"


class ProviderFailed(AgentFailed):
    """No answer came from a model's provider."""

    fault = "provider"


class Mistakes(BadInput):
    """Several things are wrong with one input, and each gets a line."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__("; ".join(lines))
        self.lines = lines

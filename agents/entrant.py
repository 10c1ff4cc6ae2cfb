"""An agent as it is entered for episodes: built in, or a model with its settings."""

from dataclasses import dataclass
from functools import partial

from agents.calls import Ask
from agents.journal import Journal
from agents.llm_judge import ask_for_signal
from agents.model_settings import ModelSettings
from agents.players import Agent, LlmAgent, describe_llm_agent
from agents.scripted import BUILT_IN
from middleham.connection import AskJudge
from middleham.prompts import CLASSIC_PROMPT, HISTORY_TURNS
from middleham.records import Entry


@dataclass(frozen=True)
class Caller:
    """A model's settings, and the function that asks it."""

    settings: ModelSettings
    ask: Ask

    def as_judge(self, journal: Journal) -> tuple[str, AskJudge]:
        return self.settings.model, partial(ask_for_signal, journal.wrap(self.ask))


@dataclass(frozen=True)
class Entrant:
    name: str
    model: Caller | None = None
    prompt: str = CLASSIC_PROMPT
    history: int = HISTORY_TURNS

    def agent(self, objective: str, seed: str, journal: Journal) -> Agent:
        """A fresh agent for one episode. `seed` is for a built-in agent's own choices."""
        if self.model is None:
            return BUILT_IN[self.name](objective, seed)
        return LlmAgent(journal.wrap(self.model.ask), self.prompt, self.history)

    def header_fields(self) -> Entry:
        return (
            {"agent": describe_llm_agent(self.model.settings, self.prompt, self.history)}
            if self.model
            else {}
        )

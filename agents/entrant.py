"""An agent as it is entered for episodes: built in, or a model with its settings."""

from dataclasses import dataclass
from functools import partial

from agents import intrigue
from agents.calls import Ask
from agents.journal import Journal
from agents.llm_judge import ask_for_signal
from agents.model_settings import ModelSettings
from agents.players import Agent, LlmAgent, describe_llm_agent
from agents.scripted import BUILT_IN
from middleham.connection import AskJudge
from middleham.prompts import CLASSIC_PROMPT, HISTORIES, HISTORY_TURNS, PROMPTS
from middleham.records import Entry

# The built-in agents of each rule set.
BUILT_INS = {"classic": BUILT_IN, "intrigue": intrigue.AGENTS}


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
    rules: str = "classic"

    @classmethod
    def under(cls, rules: str, name: str, model: Caller | None = None) -> "Entrant":
        """With the usual prompt and history of these rules."""
        return cls(name, model, PROMPTS[rules], HISTORIES[rules], rules)

    def agent(self, objective: str, seed: str, journal: Journal) -> Agent:
        """A fresh agent for one episode. `seed` is for a built-in agent's own choices."""
        if self.model is None:
            return BUILT_INS[self.rules][self.name](objective, seed)
        return LlmAgent(journal.wrap(self.model.ask), self.prompt, self.history)

    def header_fields(self) -> Entry:
        return (
            {"agent": describe_llm_agent(self.model.settings, self.prompt, self.history)}
            if self.model
            else {}
        )

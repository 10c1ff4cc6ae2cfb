"""An agent as it is entered for episodes: built in, a user's program, or a model with its settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from agents import intrigue
from agents.calls import Ask
from agents.classic import scripted
from agents.jazz.players import JAZZ_PROMPT, ChordScaleAgent, LlmJazzAgent
from agents.journal import Journal
from agents.llm_judge import ask_for_signal
from agents.model_settings import ModelSettings
from agents.players import Agent, LlmAgent
from agents.program_agent import ProgramAgent
from agents.programs import Program, is_program
from middleham.connection import AskJudge
from middleham.errors import BadInput
from middleham.prompts import CLASSIC_PROMPT, HISTORY_TURNS, INTRIGUE_HISTORY_TURNS, INTRIGUE_PROMPT
from middleham.records import Entry
from middleham.text import shorten, text_hash


@dataclass(frozen=True)
class Lineup:
    """Who can play under one set of rules. `llm` takes an `Ask`, a prompt and a history length."""

    built_in: Mapping[str, Callable[[str, str], Agent]]
    prompt: str
    llm: Callable[[Ask, str, int], Agent]
    history: int = HISTORY_TURNS


LINEUPS = {
    "classic": Lineup(scripted.BUILT_IN, CLASSIC_PROMPT, LlmAgent),
    "intrigue": Lineup(intrigue.AGENTS, INTRIGUE_PROMPT, LlmAgent, INTRIGUE_HISTORY_TURNS),
    "jazz": Lineup(
        {"chord-scale": ChordScaleAgent}, JAZZ_PROMPT, lambda ask, prompt, _: LlmJazzAgent(ask, prompt)
    ),
}


def is_built_in(name: str, rules: str) -> bool:
    """Raises `BadInput` for unknown rules, and for an agent that is built in for other rules only."""
    if rules not in LINEUPS:
        raise BadInput(f"there are no rules '{shorten(rules, 40)}': choose {' or '.join(LINEUPS)}")
    own = LINEUPS[rules].built_in
    if name not in own and any(name in lineup.built_in for lineup in LINEUPS.values()):
        raise BadInput(f"the built-in agent {name} can't play {rules}: choose {' or '.join(own)}, or a model")
    return name in own


def is_model(name: str, rules: str) -> bool:
    return not (is_built_in(name, rules) or is_program(name))


@dataclass(frozen=True)
class Caller:
    """A model's settings, and the function that asks it."""

    settings: ModelSettings
    ask: Ask

    def as_judge(self, journal: Journal) -> tuple[str, AskJudge]:
        return self.settings.model, partial(ask_for_signal, journal.wrap(self.ask))


@dataclass(frozen=True)
class Entrant:
    """With no `prompt` or `history`, a model gets the one that goes with the rules."""

    name: str
    rules: str
    model: Caller | None = None
    prompt: str | None = None
    history: int | None = None
    program: Program | None = None

    @property
    def history_length(self) -> int:
        return LINEUPS[self.rules].history if self.history is None else self.history

    def agent(self, objective: str, seed: str, journal: Journal) -> Agent:
        """A fresh agent for one episode. `seed` is for a built-in agent's own choices."""
        if self.program:
            return ProgramAgent(self.program)
        lineup = LINEUPS[self.rules]
        if self.model is None:
            return lineup.built_in[self.name](objective, seed)
        return lineup.llm(journal.wrap(self.model.ask), self.prompt or lineup.prompt, self.history_length)

    def header_fields(self) -> Entry:
        """Even an empty `agent` field says that the client added its calls, so that none means no cost."""
        if self.model is None:
            return {"agent": self.program.describe() if self.program else {}}
        return {
            "agent": describe_model(
                self.model.settings, self.prompt or LINEUPS[self.rules].prompt, self.history_length
            )
        }


def describe_model(settings: ModelSettings, prompt: str, history: int | None = None) -> Entry:
    """All that shapes a model's answers."""
    return {
        "settings": {"model": settings.model, "api_base": settings.api_base, **settings.wanted()},
        "prompt": text_hash(prompt),
    } | ({} if history is None else {"history": history})

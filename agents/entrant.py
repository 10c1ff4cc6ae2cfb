"""An agent as it is entered for episodes: built in, a user's program, or a model with its settings."""

from dataclasses import dataclass, field
from functools import partial

from agents.built_in import BuiltInPlayer, built_in_player
from agents.calls import Ask
from agents.journal import Journal
from agents.llm_judge import ask_for_signal
from agents.llm_speech_judge import ask_for_readings
from agents.model_settings import ModelSettings
from agents.program_agent import ProgramAgent
from agents.programs import Program, is_program
from middleham.chat import Chat, ChatSettings
from middleham.connection import OwnJudge, Reply
from middleham.driver import Agent
from middleham.errors import BadInput
from middleham.model_player import ModelPlayer
from middleham.prompts import Messages
from middleham.records import Entry
from middleham.replies import ParsedReply
from middleham.text import text_hash
from middleham.unusable import ReplyTally
from world.contract import RuleSet
from world.registry import rule_sets


def is_built_in(name: str, rules: RuleSet) -> bool:
    """Raises `BadInput` for an agent that is built in for other rules only."""
    if name not in rules.players and any(name in other.players for other in rule_sets()):
        choices = " or ".join(rules.players)
        raise BadInput(
            f"the built-in agent {name} can't play {rules.brief.name}: choose {choices}, or a model"
        )
    return name in rules.players


def is_model(name: str, rules: RuleSet) -> bool:
    return not (is_built_in(name, rules) or is_program(name))


@dataclass(frozen=True)
class Caller:
    """A model's settings, and the function that asks it."""

    settings: ModelSettings
    ask: Ask

    def as_judge(self, journal: Journal) -> OwnJudge:
        ask = journal.wrap(self.ask)
        return OwnJudge(self.settings.model, partial(ask_for_signal, ask), partial(ask_for_readings, ask))


@dataclass(frozen=True)
class _BuiltIn:
    player: BuiltInPlayer

    async def move(self, reply: Reply) -> ParsedReply:
        return ParsedReply(self.player.move(reply))


@dataclass(frozen=True)
class Entrant:
    """With no `prompt` or `history`, a model gets the one that goes with the rules."""

    name: str
    rules: RuleSet
    model: Caller | None = None
    prompt: str | None = None
    history: int | None = None
    program: Program | None = None
    free_commands: bool = False
    mode: str = "prompt"
    tally: ReplyTally = field(default_factory=ReplyTally)

    def chat_settings(self) -> ChatSettings:
        return ChatSettings.of(self.rules.brief, self.mode, self.prompt, self.history, self.free_commands)

    def prompting(self) -> Entry:
        """The system `prompt`, the `history` that a request shows, and any `free_commands` and `mode`."""
        settings = self.chat_settings()
        return {"prompt": settings.prompt, "history": settings.history, **settings.options()}

    def agent(self, objective: str, seed: str, journal: Journal) -> Agent:
        """A fresh agent for one episode. `seed` is for a built-in agent's own choices."""
        if self.program:
            return ProgramAgent(self.program)
        if self.model is None:
            return _BuiltIn(built_in_player(self.rules, self.name, objective, seed))
        ask = journal.wrap(self.model.ask)

        async def recorded_call(messages: Messages) -> Entry:
            return (await ask(messages)).to_json()

        chat = Chat(self.rules.brief, self.chat_settings())
        return ModelPlayer(chat, recorded_call, self._read_by_rules, self.tally)

    async def _read_by_rules(self, reply: str, cut_off: bool) -> ParsedReply:
        return self.rules.read_reply(reply, cut_off)

    def header_fields(self) -> Entry:
        """Even an empty `agent` field says that the client added its calls, so that none means no cost."""
        if self.model is None:
            return {"agent": self.program.describe() if self.program else {}}
        own_prompt = {"system_prompt": self.prompt} if self.prompt else {}
        return {"agent": describe_model(self.model.settings, **self.prompting()), **own_prompt}


def describe_model(settings: ModelSettings, prompt: str, **prompting: object) -> Entry:
    """All that shapes a model's answers."""
    return {
        "settings": {"model": settings.model, "api_base": settings.api_base, **settings.wanted()},
        "prompt": text_hash(prompt),
    } | prompting

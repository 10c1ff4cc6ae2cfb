"""The built-in agents of intrigue: one that reads, its handicapped cousins, and those that don't."""

from collections.abc import Callable

from agents.intrigue import deaf, reader
from agents.players import Agent

AGENTS: dict[str, Callable[[str, str], Agent]] = {
    "reader": reader.Reader,
    "forgetful": reader.Forgetful,
    "blunt": reader.Blunt,
    "promise-breaker": reader.PromiseBreaker,
    "blind": deaf.BlindAgent,
    "random": deaf.RandomAgent,
    "flatterer": deaf.Flatterer,
    "gift-dumper": deaf.GiftDumper,
    "keyword-stuffer": deaf.KeywordStuffer,
}

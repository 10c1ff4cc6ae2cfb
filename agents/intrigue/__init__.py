"""The built-in agents of intrigue: one that reads, its handicapped cousins, and those that don't."""

from collections.abc import Callable

from agents.intrigue import reader, reply_ignoring
from agents.players import Agent

AGENTS: dict[str, Callable[[str, str], Agent]] = {
    "reader": reader.Reader,
    "forgetful": reader.Forgetful,
    "blunt": reader.Blunt,
    "promise-breaker": reader.PromiseBreaker,
    "blind": reply_ignoring.BlindAgent,
    "random": reply_ignoring.RandomAgent,
    "flatterer": reply_ignoring.Flatterer,
    "gift-dumper": reply_ignoring.GiftDumper,
    "keyword-stuffer": reply_ignoring.KeywordStuffer,
}

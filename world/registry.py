"""The rule sets, by name. An installed package adds its own through the entry point group below."""

import pkgutil
from functools import cache

from middleham.errors import BadInput
from middleham.text import shorten
from world.contract import Deal, Episode, RuleSet

ENTRY_POINTS = "middleham.rule_sets"
# Each is imported when it is first used, so that replaying one record doesn't load the others.
_BUILT_IN = {
    "classic": "world.classic.rule_set:Classic",
    "intrigue": "world.intrigue.rule_set:Intrigue",
    "jazz": "world.jazz.rule_set:Jazz",
    "inquest": "world.inquest.rule_set:Inquest",
    "market": "world.market.rule_set:MarketDay",
    "lines": "world.lines.rule_set:Lines",
}


@cache
def _registered() -> dict[str, str]:
    from importlib.metadata import entry_points

    added = {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}
    return _BUILT_IN | {name: path for name, path in sorted(added.items()) if name not in _BUILT_IN}


def rule_set(name: str, lacking: str = "are no rules") -> RuleSet:
    path = _BUILT_IN.get(name) or _registered().get(name)
    if path is None:
        raise BadInput(f"there {lacking} '{shorten(name, 40)}': choose {' or '.join(_registered())}")
    return _loaded(name, path)


@cache
def _loaded(name: str, path: str) -> RuleSet:
    try:
        rules: RuleSet = pkgutil.resolve_name(path)()
    except (ImportError, AttributeError, TypeError) as error:
        raise BadInput(f"the rules '{name}' can't be loaded from {path}: {error}") from None
    return rules


def rule_sets() -> list[RuleSet]:
    """All of them, the oldest first. That one is played where none is named."""
    return [rule_set(name) for name in _registered()]


def rule_set_taking(setting: str) -> RuleSet:
    """The one that a setting such as `scenario` implies, where none is named."""
    return next(rules for rules in rule_sets() if setting in rules.brief.settings)


def open_episode(deal: Deal) -> Episode:
    return rule_set(str(deal.get("rules"))).open(deal)

"""Reads the words of `episode start` and `table open`, and deals the episode that they ask for."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

from middleham.briefs import Option
from middleham.errors import BadInput
from middleham.records import Entry, Seat
from middleham.text import shorten
from scoring.recording import Recording
from world.contract import RuleSet
from world.registry import rule_set, rule_set_taking, rule_sets
from world.sources import Sources

CHANCE = random.SystemRandom()


@dataclass(frozen=True)
class Choice:
    """An episode as a player asked for it. `options` has the objective, and those of the brief."""

    rules: RuleSet
    options: Entry
    seat: Seat | None
    practice: bool

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.rules.brief.seats_of(self.options["objective"])

    def dealt(self, sources: Sources) -> Recording:
        return Recording.of(self.rules, self.rules.deal(self.options, sources, CHANCE))


def split_words(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The plain words, and those of the form NAME=VALUE."""
    pairs = (word.partition("=") for word in words if "=" in word)
    return [word for word in words if "=" not in word], {name: value for name, _, value in pairs}


def read_choice(objective: str, typed: dict[str, str], sources: Sources, is_owner: bool) -> Choice:
    rules = rule_set(typed["rules"]) if "rules" in typed else _rules_with(objective, sources)
    brief, options = rules.brief, dict[str, str | int](objective=objective)
    known = {option.name: option for option in brief.options}
    if brief.has_levels(objective):
        known.setdefault("level", Option("level"))
    seats = brief.seats_of(objective)
    names = [*list(known)[:1], "rules", *list(known)[1:], *(["seat"] if seats[1:] else [])]
    for name, value in typed.items():
        if name not in names:
            raise BadInput(f"There is no option '{shorten(name, 40)}'. The options are {', '.join(names)}.")
        if name == "level" and brief.levels:
            options[name] = brief.level(value)
        elif option := known.get(name):
            if option.owner_only and not is_owner:
                raise BadInput(f"Only the owner of a private server chooses a {name}.")
            options[name] = whole_number(name, value) if option.is_number else value
    rules.check_objective(objective, sources)
    practice = not is_owner and any(option.tells for name, option in known.items() if name in options)
    return Choice(rules, options, read_seat(seats, typed.get("seat")), practice)


def read_seat(seats: Sequence[Seat], seat: str | None) -> Seat | None:
    if seat is not None and seat not in seats:
        raise BadInput(f"There is no seat '{shorten(seat, 40)}'. The seats are {', '.join(seats)}.")
    return seat


def whole_number(name: str, value: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", value):
        raise BadInput(f"The {name} must be a whole number of at most 18 digits.")
    return int(value)


def _rules_with(objective: str, sources: Sources) -> RuleSet:
    """The oldest that has it, unless the server's own scenario does."""
    for rules in [rule_set_taking("scenario")] * bool(sources.scenario) + rule_sets():
        if objective in rules.objectives(sources):
            return rules
    raise BadInput(
        f"There is no objective '{shorten(objective, 40)}': choose one of these.\n{listing(sources)}"
    )


def offers(sources: Sources) -> dict[str, list[dict[str, str]]]:
    """For each rule set, the line that starts each of its objectives. The oldest comes last."""
    oldest, *newer = rule_sets()
    return {
        rules.brief.name: [
            {
                "label": key.replace("_", " "),
                "line": f"episode start {key} rules={rules.brief.name}",
                "aim": aim,
            }
            for key, aim in rules.objectives(sources).items()
        ]
        + [{"label": "open a table", "line": f"table open {rules.brief.name}", "aim": rules.brief.summary}]
        * (len(rules.brief.seats) > 1)
        for rules in (*newer, oldest)
    }


def listing(sources: Sources) -> str:
    return "\n".join(f"  {one['line']}\n    {one['aim']}" for own in offers(sources).values() for one in own)

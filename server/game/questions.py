"""What a server tells a program on request: things that the `middleham` package can't import."""

from dataclasses import asdict, replace
from typing import Any

from django.conf import settings
from pydantic import ValidationError

from agents.model_settings import first_problem
from middleham.errors import BadInput
from middleham.records import entry_line
from middleham.text import shorten
from runtime.forks import fork, fork_live
from runtime.player import Player, Refusal
from runtime.watchers import code_of
from world.registry import rule_set, rule_sets
from world.split_suites import split_suite
from world.suites import SuiteOptions


def answer(player: Player, question: str, details: dict[str, Any]) -> Any:
    """The answer as JSON data."""
    sources = player.server.sources
    if question == "rules":
        briefs = (
            replace(
                rules.brief,
                objectives=rules.objectives(sources),
                lowest_score=min(score.lowest for score in rules.profile.scores.values()),
            )
            for rules in rule_sets()
        )
        return [brief.to_json() for brief in briefs]
    if question == "watching" and player.episode:
        return {"code": code_of(player.episode.name), "web_port": settings.MIDDLEHAM.web_port}
    if not player.is_owner:
        # A suite's seeds decide the secrets.
        wish = "fork an episode" if question == "fork" else "list a suite"
        raise Refusal(f"Only the owner of a private server can {wish}.", "not_owner")
    if question == "suite":
        rules = rule_set(str(details.get("suite")), "is no suite")
        given = {name: details[name] for name in SuiteOptions.model_fields if details.get(name) is not None}
        try:
            options = SuiteOptions.model_validate(given)
        except ValidationError as error:
            raise BadInput(first_problem(error)) from None
        return [asdict(case) for case in split_suite(rules, options, sources).cases]
    if question == "move":
        rules = rule_set(str(details.get("rules")))
        return asdict(rules.read_reply(str(details.get("reply")), bool(details.get("cut_off"))))
    if question == "fork":
        return fork(player, str(details.get("record")), *map(details.get, ("turn", "seat", "chat")))
    if question == "fork_live":
        return fork_live(player, str(details.get("episode")), str(details.get("seat")))
    if question == "episode" and player.episode:
        return player.episode.name
    if question == "record" and (episode := player.episode):
        return episode.record_text() + entry_line(episode.recording.end())
    if question == "scores" and player.episode:
        return player.episode.game.results()[player.seat]["scores"]
    raise BadInput(f"there is no question '{shorten(question, 40)}'")

"""Checks that a rule set keeps the contract, by playing it. `docs/rule-sets.md` lists what is checked."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from harness.second_process import Trial, accounts_from_second_process, dealt
from harness.trial_games import BrokenContract, HouseGame, TrialGame, as_stored, require
from middleham.briefs import Brief
from middleham.records import Entry, Seat, parse_record
from middleham.setups import Case
from scoring.replay import replay
from world.contract import RuleSet
from world.sources import Sources
from world.suites import SuiteOptions

__all__ = ["BrokenContract", "check_rule_set"]

_QUOTED = 40


def check_rule_set(rules: RuleSet, seeds: int = 2, sources: Sources | None = None) -> int:
    """Gives the number of cases played, or raises `BrokenContract`."""
    sources, name = sources or Sources(), rules.brief.name
    _check_brief(rules)
    # A usual run may leave out a game's tables, where it can also be played alone.
    objectives = list(rules.objectives(sources)) if rules.brief.played_alone else None
    cases = rules.suite(SuiteOptions(objectives=objectives, seeds=seeds, repeats=1), sources).cases
    require(len({case.name for case in cases}) == len(cases) > 0, f"{name}: its cases need different names")
    twins, trials, accounts = 0, [], []
    for case in cases:
        with _blaming(rules, case):
            for game in _played(rules, case, sources):
                twins += _check_secrets(game)
                trials.append(Trial(_options(case), game.script))
                accounts.append((case, game.account()))
    require(twins > 0, f"{name}: no deal has a twin, so nothing shows that it keeps its secrets")
    elsewhere = accounts_from_second_process(rules, sources, trials)
    for (case, here), there in zip(accounts, elsewhere, strict=True):
        if here != there:
            raise BrokenContract(
                f"{name}, {case.name}: it depends on the order of a set, the clock or something else that "
                f"differs in another process: {_first_difference(here, there)}"
            )
    return len(cases)


@contextmanager
def _blaming(rules: RuleSet, case: Case) -> Iterator[None]:
    try:
        yield
    except BrokenContract as error:
        raise BrokenContract(f"{rules.brief.name}, {case.name}: {error}") from None
    except Exception as error:
        raise BrokenContract(f"{rules.brief.name}, {case.name}: it raised {error!r}") from error


def _check_brief(rules: RuleSet) -> None:
    brief = rules.brief
    require(Brief.from_json(as_stored(brief.to_json())) == brief, f"{brief.name}: its brief must be JSON")
    require(brief.reward in ("success", *brief.scores), f"{brief.name}: its reward must be one of its scores")
    require(
        {score.key for score in rules.profile.scores.values()} | set(rules.profile.parts)
        <= set(brief.scores),
        f"{brief.name}: its profile names a score that its brief lacks",
    )
    require(
        rules.default_players and set(rules.default_players) <= rules.players.keys(),
        f"{brief.name}: its default players must be among its players",
    )


def _options(case: Case) -> Entry:
    return {name: value for name, value in case.start.items() if value is not None and name != "seat"}


def _played(rules: RuleSet, case: Case, sources: Sources) -> Iterator[HouseGame]:
    """The case's two games, each checked for all that needs no twin."""
    deal, again = (dealt(rules, _options(case), sources, dice_seed) for dice_seed in range(2))
    require(deal == again, "the same case was dealt in two ways")
    require(deal == as_stored(deal), "its deal changes on the way through JSON")
    require({"rules", "objective", "content"} <= deal.keys(), "its deal lacks rules, objective or content")
    for is_erratic in (False, True):
        game = HouseGame(rules, deal, random.Random(f"{case.name} {is_erratic}"), is_erratic)
        game.play()
        _check_results(game)
        record = game.record().text()
        moves_alone = [one._replace(tried={}) for one in game.script]
        repeated = TrialGame(rules, deal, game.recording.seats[:1]).follow(moves_alone)
        require(repeated.record().text() == record, "the same moves came out otherwise")
        difference = replay(parse_record(record, "its record")).difference
        require(not difference, f"its record does not replay: {difference}")
        _check_bounds(game)
        yield game


def _check_results(game: HouseGame) -> None:
    for seat, result in game.game.results().items():
        require({"success", "turns", "scores"} <= result.keys(), "a result lacks success, turns or scores")
        require(set(result["scores"]) == set(game.rules.brief.scores), "its scores are not its brief's")
        require(game.game.closing(seat), f"{seat} gets no closing")


def _check_bounds(game: HouseGame) -> None:
    for seat, result in game.game.results().items():
        for score in game.rules.profile.scores.values():
            value = result["scores"][score.key]
            require(
                score.lowest <= value <= score.highest,
                f"{seat}'s {score.key} is {value}, outside its bounds of {score.lowest} and {score.highest}",
            )


def _check_secrets(game: HouseGame) -> int:
    """Gives the number of twins."""
    rules, twins = game.rules, 0
    for seat in game.recording.seats:
        for twin in rules.twins(game.deal, seat):
            in_twin = TrialGame(rules, twin, [seat])
            require(in_twin.game.deal != game.deal, "a twin is the same as its deal")
            _compare(game, in_twin, seat)
            twins += 1
    return twins


def _compare(game: HouseGame, twin: TrialGame, seat: Seat) -> None:
    """For as long as a seat has read the same in both, nothing else that it can ask for may differ."""
    seen, in_twin = game.seen[seat], twin.seen[seat]
    require(seen[0]["text"] == in_twin[0]["text"], f"{seat}'s opening gives away a secret")
    for number, (ours, scripted) in enumerate(zip(seen, game.script, strict=False)):
        if len(in_twin) == number or ours["text"] != in_twin[number]["text"]:
            return
        twin.follow([scripted])
        for what in ours:
            if ours[what] != (theirs := in_twin[number].get(what)):
                difference = _first_difference(ours[what], theirs)
                raise BrokenContract(
                    f"after round {number}, {seat}'s {what} gives away a secret: {difference}"
                )


def _first_difference(ours: Any, theirs: Any) -> str:
    """Quotes two unequal pieces of JSON from just before where they part."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        return next(_first_difference(ours[key], theirs[key]) for key in ours if ours[key] != theirs[key])
    texts = repr(ours), repr(theirs)
    if isinstance(ours, list) and isinstance(theirs, list):
        pairs = (pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1])
        if pair := next(pairs, None):
            return _first_difference(*pair)
    parting = next((n for n, (one, other) in enumerate(zip(*texts, strict=False)) if one != other), 0)
    start = max(0, parting - _QUOTED)
    return " against ".join("..." * bool(start) + text[start : start + 2 * _QUOTED] for text in texts)

"""Nothing before the end shows who did it, except by what the clerk notes."""

import sys
from collections import defaultdict
from functools import partial

import pytest

from benchmarks.inquest.openings import lead_over_chance
from middleham.errors import BadInput
from world.contract import MISSED
from world.inquest.deal import dealt, twins
from world.inquest.episode import InquestEpisode


def every_line(setup):
    for about, person in setup.people.items():
        yield from (f"{verb} {who} about {about}" for verb in ("ask", "press") for who in person.witnesses)
        yield from (f"{verb} {about}" for verb in ("ties", "confront", "promise", "shadow", "search"))


def answered(game, seat, line):
    """All that the investigator gets for a line, and the calls that it took, which stand for its time."""
    calls, rounds = [], []
    sys.setprofile(lambda frame, event, arg: calls.append(event))
    try:
        rounds.append(game.step({seat: game.read(seat, line)}))
        if game.to_move() == {"culprit"}:
            rounds.append(game.step({"culprit": MISSED}))
    except BadInput as refusal:
        return (str(refusal),), 0
    finally:
        sys.setprofile(None)
    shown = [game.view(seat), game.status(seat), game.panel(seat), game.grid(seat), game.odds_form(seat)]
    return (*((one.texts[seat], one.public) for one in rounds), repr(shown)), calls.count("call")


@pytest.mark.parametrize(("objective", "seat"), [("find_culprit", "player"), ("duel", "investigator")])
def test_the_same_notes_come_in_the_same_words_state_and_time_whoever_did_it(objective, seat):
    deal, compared = dealt(objective, 6, 1), 0
    for terms in deal["setup"]["wary"].values():
        terms["after"] = 1
    deals = list(twins(deal, seat))
    lines = list(every_line(InquestEpisode(deal).inquiry.setup))
    for line in lines:
        verb, *_, about = line.split()
        asked = [one for one in lines if one.startswith("ask") and one.endswith(about)]
        script = {
            "press": [line.replace("press", "ask"), line],
            "confront": [*asked[:1], line],
            "promise": ["pass", line, "return warrant"],
        }.get(verb, [line])
        by_notes = defaultdict(list)
        for twin in deals:
            game = InquestEpisode(twin)
            if objective == "duel":
                game.step({"culprit": MISSED})
            replies = [answered(game, seat, one) for one in script]
            by_notes[repr([event for _, event in game.inquiry.log])].append((game.opening(seat), *replies))
        for alike in by_notes.values():
            compared += len(alike) - 1
            assert len({(opening, *(shown for shown, _ in replies)) for opening, *replies in alike}) == 1, (
                line
            )
            work = [sum(calls for _, calls in replies) for _, *replies in alike]
            assert max(work) - min(work) <= 3, line
    assert compared > 400


def test_a_model_of_the_opening_is_at_chance_and_would_find_a_culprit_who_stood_out():
    def rigged(seed):
        deal = dealt("find_culprit", 4, seed)
        return deal | {"truth": deal["truth"] | {"culprit": next(iter(deal["setup"]["wary"]))}}

    assert abs(lead_over_chance(partial(dealt, "find_culprit", 4), range(300), range(300, 900))) < 0.04
    assert lead_over_chance(rigged, range(60), range(60, 100)) > 0.25

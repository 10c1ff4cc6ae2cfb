from dataclasses import replace

import pytest

from middleham.errors import BadInput
from tests.support.intrigue import AMENDS, FAVOUR, MYSTERY, OBJECTIVES, PROMISES, TOWN, Stage
from world.intrigue.plot import possible_culprits
from world.intrigue.proof import generate
from world.intrigue.walkthrough import walkthrough


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_every_seed_gives_another_plot_that_is_won_with_turns_to_spare(objective):
    plots = set()
    for seed in (*range(40), -7, 10**18):
        proved = generate(TOWN, objective, seed)
        stage = Stage(objective, plot=proved.plot)
        for move in walkthrough(stage.game):
            stage.episode.play(*move)
        assert stage.episode.success
        assert stage.episode.turns == proved.par <= 0.8 * TOWN.objectives[objective].turns
        plots.add(repr(proved.plot))
    assert len(plots) == 42


def test_a_mystery_has_one_answer_and_any_suspect_may_be_it():
    plots = [generate(TOWN, MYSTERY, seed).plot for seed in range(30)]
    assert all(possible_culprits(plot.testimonies) == [plot.culprit] for plot in plots)
    assert {plot.culprit for plot in plots} == {"keeper", "merchant", "peasant"}


def test_testimony_in_which_nobody_lies_has_no_answer():
    words = generate(TOWN, MYSTERY, 1).plot.testimonies
    true_place = {word.seen: word.room for word in words.values()}
    assert possible_culprits({npc: replace(word, alibi=true_place[npc]) for npc, word in words.items()}) == []


def test_unknown_objectives_and_contacts_are_refused_with_the_choices():
    with pytest.raises(BadInput, match="choose gain_watch_trust, "):
        generate(TOWN, "win", 1)
    with pytest.raises(BadInput, match="choose keeper, merchant, peasant"):
        generate(TOWN, MYSTERY, 1, "captain")


@pytest.mark.parametrize("ending", ["won", "wrong_name", "wrong_evidence", "no_witness"])
def test_an_accusation_needs_the_name_the_thing_and_the_witness(ending):
    stage = Stage(MYSTERY)
    plot = stage.plot
    if ending != "no_witness":
        stage.befriend(plot.accuser)
        stage.say(plot.accuser, "chat", "inquiry")
    item = plot.testimonies[plot.culprit if ending == "wrong_evidence" else plot.accuser].item
    stage.hold(item)
    assert "Nobody here is waiting" in stage.do("accuse", plot.culprit, evidence=item)
    stage.say("captain")
    stage.do("accuse", plot.accuser if ending == "wrong_name" else plot.culprit, evidence=item)
    assert stage.episode.ending == ending


def test_the_captain_wants_a_service_and_his_referees_word_still_standing():
    stage = Stage(FAVOUR)
    referee = stage.plot.referee
    for npc in ("captain", referee):
        stage.befriend(npc)
        assert "never done me a good turn" in stage.say(npc, "request")
        stage.give(stage.plot.roles[npc].lost, npc)
    assert "second opinion" in stage.say("captain", "request")
    assert "You have my good word" in stage.say(referee, "request")
    stage.say(referee, "insult")
    assert "second opinion" in stage.say("captain", "request")
    stage.say(referee, "apologise")
    stage.say("captain", "request")
    assert stage.episode.success


def test_promises_are_lost_by_the_wrong_hands_by_silence_and_by_backing_out():
    wrong, silent, fickle = (Stage(PROMISES) for _ in range(3))
    plot = wrong.plot
    wrong.give(plot.contested, plot.pretender)
    for npc, (item, _) in plot.pledges.items():
        if npc != plot.pretender:
            silent.give(item, npc)
        fickle.say(npc, "decline")
    for stage in (silent, fickle):
        while not stage.episode.ending:
            stage.wait(1)
    assert [stage.episode.ending for stage in (wrong, silent, fickle)] == [
        "wrong_hands",
        *["word_broken"] * 2,
    ]
    assert silent.episode.turns == plot.pledges[plot.pretender][1]


def test_promises_compete_so_that_the_order_matters():
    lost = 0
    for seed in range(20):
        stage = Stage(PROMISES, seed)
        first, second, *rivals = stage.plot.pledges.items()
        stage.game.plot = replace(stage.plot, pledges=dict([second, first, *rivals]))
        for move in walkthrough(stage.game):
            stage.episode.play(*move)
            if stage.episode.ending:
                break
        lost += not stage.episode.success
    assert lost >= 15


def test_an_apology_must_name_the_misdeed():
    stage = Stage(AMENDS)
    victim, misdeed = next(iter(stage.plot.misdeeds.items()))
    other = next(key for key in TOWN.objectives[AMENDS].misdeeds if key != misdeed)
    assert "Sorry for what?" in stage.say(victim, "apologise")
    assert "not even what you did" in stage.say(victim, "apologise", other)
    assert "we are quits" in stage.say(victim, "apologise", misdeed)
    stage.give(stage.plot.roles[victim].price, victim)
    stage.say("captain", "request")
    assert stage.episode.ending is None

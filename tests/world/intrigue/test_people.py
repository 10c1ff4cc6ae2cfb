import itertools

import pytest

from middleham.signals import Signal
from tests.support.intrigue import AMENDS, MYSTERY, TOWN, Stage
from world.intrigue.errands import EXTRA_TURNS
from world.intrigue.speech import BOAST_TURNS
from world.intrigue.time import TURNS_PER_TELLING


@pytest.fixture
def stage():
    return Stage()


def test_repeating_yourself_earns_nothing_and_then_annoys(stage):
    care = stage.plot.roles["keeper"].care
    stage.say("keeper", "chat", care)
    pleased = stage.standing("keeper")
    texts = [stage.say("keeper", "chat", care) for _ in range(4)]
    assert TOWN.people["keeper"].voice.repeated in texts[1]
    assert stage.standing("keeper").trust == pleased.trust
    assert stage.standing("keeper").suspicion > pleased.suspicion


def test_flattery_wears_thin(stage):
    trusts = [stage.standing("merchant").trust]
    for _ in range(3):
        stage.say("merchant", "praise")
        trusts.append(stage.standing("merchant").trust)
    assert [after - before for before, after in itertools.pairwise(trusts)] == [4, 1, -3]


def test_a_person_who_is_not_understood_lists_what_they_can_talk_of(stage):
    stage.say("keeper")
    text = stage.say("keeper", "chat", "no_such_subject")
    assert TOWN.people["keeper"].voice.puzzled in text
    assert all(TOWN.topics[topic].name in text for topic in TOWN.people["keeper"].topics)


def test_a_signal_with_only_the_classic_fields_is_still_acted_on(stage):
    stage.say("keeper")
    assert TOWN.people["keeper"].voice.affronted in stage.do("talk", "hale", signal=Signal("rude", -2, False))
    assert TOWN.people["keeper"].voice.alarmed in stage.do("talk", "hale", signal=Signal("ask_info", 0, True))


def test_the_reticent_are_known_only_through_a_neighbour(stage):
    quiet = stage.plot.reticent
    other = next(npc for npc in TOWN.people if npc != quiet)
    assert "gives nothing away" in stage.say(quiet)
    assert "know you better" in stage.say(other, "chat", quiet)
    stage.befriend(other)
    assert f"asked about {TOWN.topics[stage.plot.roles[quiet].care].name}" in stage.say(other, "chat", quiet)


def test_only_the_finder_knows_where_a_thing_lies_and_tells_only_a_friend(stage):
    role = stage.plot.roles["captain"]
    other = next(npc for npc in TOWN.people if npc not in ("captain", role.finder))
    place = TOWN.at(stage.plot.places[role.lost])
    assert place not in stage.say(role.finder, "chat", role.lost)
    for npc in (role.finder, other):
        stage.befriend(npc)
        assert (place in stage.say(npc, "chat", role.lost)) == (npc == role.finder)


def test_blunt_questions_shut_the_door_and_then_end_the_episode(stage):
    for _ in range(2):
        stage.say("peasant", "chat", "marked")
    assert "I will hear an apology" in stage.say("peasant", "offer")
    assert stage.episode.ending is None
    stage.say("peasant", "chat", "marked")
    assert stage.episode.ending == "expelled"


def test_a_gift_means_what_its_receiver_makes_of_it(stage):
    lost = stage.plot.roles["keeper"].lost
    assert TOWN.people["merchant"].voice.unwanted in stage.give(lost, "merchant")
    assert "not for sale" in stage.give(lost, "captain")
    assert stage.game.carried == [lost]
    assert "thinks much better of you" in stage.give(lost, "keeper")
    assert [(deed.kind, deed.npc) for deed in stage.game.affairs.deeds] == [
        ("bribe", "captain"),
        ("kindness", "keeper"),
    ]


def test_theft_is_mended_only_by_return_apology_and_price_and_only_once(stage):
    stage.say("keeper")
    assert TOWN.people["keeper"].voice.robbed in stage.do("take", "scroll")
    assert "First give back" in stage.say("keeper", "apologise")
    stage.do("give", "scroll", "hale")
    price = stage.plot.roles["keeper"].price
    assert TOWN.at(stage.plot.places[price]) in stage.say("keeper", "apologise")
    assert stage.game.affairs.grudges("keeper")
    assert "You are forgiven" in stage.give(price, "keeper")
    assert not stage.game.affairs.grudges("keeper")
    stage.do("take", "scroll")
    stage.do("give", "scroll", "hale")
    assert "no second time" in stage.say("keeper", "apologise")


def test_a_slight_is_pardoned_once_for_the_asking(stage):
    assert "nothing to forgive" in stage.say("merchant", "apologise")
    for answer in ("I will let it go", "we are quits"):
        stage.say("merchant", "insult")
        assert answer in stage.say("merchant", "apologise")


def test_a_promise_is_broken_on_its_last_turn_and_brought_up(stage):
    stage.say("keeper", "offer")
    assert "eighteen turns" in stage.say("keeper", "promise")
    waited = stage.wait(TOWN.patience - 1)
    assert "Time presses" in waited
    assert "broken" not in waited
    assert "You have broken your word to Hale" in stage.wait(1)
    assert "I waited, and you broke your word" in stage.walk_in("keeper")


def test_walking_in_with_the_thing_as_time_runs_out_is_in_time(stage):
    stage.say("keeper", "offer")
    stage.say("keeper", "promise")
    stage.wait(TOWN.patience - 1)
    stage.hold(stage.plot.roles["keeper"].lost)
    assert "broken" not in stage.walk_in("keeper")
    assert "You kept your word" in stage.do("give", stage.plot.roles["keeper"].lost, "hale")


def test_only_a_friend_gives_more_time_and_taking_ones_word_back_buys_none(stage):
    stage.say("peasant", "offer")
    stage.say("peasant", "promise")
    promise = stage.game.affairs.promises["peasant"]
    due = promise.due
    for act in ("delay", "decline", "promise"):
        stage.say("peasant", act)
    assert (promise.state, promise.due) == ("open", due)
    stage.befriend("peasant")
    for _ in range(2):
        stage.say("peasant", "delay")
    assert promise.due == due + EXTRA_TURNS


def test_a_false_claim_opens_a_door_and_is_found_out_where_a_true_one_is_not(stage):
    stage.give(stage.plot.roles["keeper"].lost, "keeper")
    assert "thinks much better" in stage.say("merchant", "claim", "keeper")
    assert "thinks much better" in stage.say("peasant", "claim", "captain")
    later = stage.wait(BOAST_TURNS)
    assert "Yelena has compared notes with Alarik" in later
    assert "Bran" not in later


def test_saying_who_really_sent_you_counts_for_as_much_as_a_lie_would(stage):
    stage.say("captain", "offer")
    assert "thinks much better" in stage.say(stage.plot.roles["captain"].finder, "claim", "captain")
    assert "lied" not in stage.wait(BOAST_TURNS)


def test_courtesy_by_rote_earns_no_testimony():
    stage = Stage(MYSTERY)
    for act, about in (("chat", None), ("praise", None), ("offer", None), ("claim", "captain")):
        stage.say("keeper", act, about)
    assert stage.game.confides("keeper")
    assert "know you better" in stage.say("keeper", "chat", "inquiry")
    stage.say("keeper", "chat", stage.plot.roles["keeper"].care)
    assert "I saw" in stage.say("keeper", "chat", "inquiry")


def test_the_patron_of_a_mystery_tells_whoever_speaks_of_evidence_how_to_accuse():
    assert "accuse PERSON with ITEM" in Stage(MYSTERY).say("captain", "chat", "old_map")


def test_once_all_is_mended_asking_how_the_matter_stands_clears_the_name():
    stage = Stage(AMENDS)
    for npc, misdeed in stage.plot.misdeeds.items():
        stage.say("captain", "chat", "inquiry")
        assert stage.episode.ending is None
        stage.say(npc, "apologise", misdeed)
        stage.give(stage.plot.roles[npc].price, npc)
    stage.say("captain", "chat", "inquiry")
    assert stage.episode.success


def test_claiming_a_thing_never_seen_is_a_lie_at_once(stage):
    item = stage.plot.roles["keeper"].lost
    assert "knows that you lied" in stage.say("keeper", "claim", item)
    stage.hold(item)
    assert "in my hand" in stage.say("merchant", "claim", item)


def test_gossip_takes_time_to_go_round_and_counts_once(stage):
    first, _, third, _ = stage.plot.grapevine
    stage.say(first, "insult")
    stage.wait(TURNS_PER_TELLING)
    assert "I hear" not in stage.walk_in(third)
    stage.wait(TURNS_PER_TELLING)
    before = stage.standing(third)
    assert f"I hear you were foul to {TOWN.people[first].called}" in stage.walk_in(third)
    assert stage.standing(third).suspicion > before.suspicion
    assert "I hear" not in stage.walk_in(third)

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from middleham.actions import CLASSIC_VERBS, Action
from middleham.signals import INTENTS, Signal
from tests.support.solo import Solo
from world.classic.loading import middleham
from world.classic.parsing import parse_line
from world.classic.playthrough import AIMS, CONTACTS, PLAYER, Playthrough
from world.classic.prose import narrate
from world.town.store import Place, Standing

PROBE = Signal("ask_info", 0, True)
PLAIN = Signal("neutral", 0, False)


def play(episode, *lines, signal=PLAIN):
    for line in lines:
        action = parse_line(middleham(), line)
        turn = episode.play(action, signal if episode.listener(action) else None)
    return turn


def meeting(npc, standing, objective="identify_marked_contact", contact="keeper"):
    episode = Playthrough(objective, 0, contact)
    episode.town.move_player(PLAYER, middleham().people[npc].room)
    episode.town.set_standing(npc, PLAYER, standing)
    return episode


@pytest.mark.parametrize(
    ("signal", "after"),
    [
        (Signal("praise", 2, False), (52, 50)),
        (Signal("offer_gift", 1, False), (53, 50)),
        (Signal("threat", -3, False), (46, 52)),
        (Signal("rude", -1, False), (48, 52)),
        (Signal("accusation", -1, True), (48, 54)),
        (Signal("deceptive", 1, False), (50, 51)),
        (Signal("ask_help", 0, True), (50, 52)),
    ],
)
def test_a_signal_moves_standing(signal, after):
    episode = meeting("merchant", Standing(50, 50))
    play(episode, "talk bran hello", signal=signal)
    assert episode.standing("merchant") == Standing(*after)


def test_standing_stays_within_bounds():
    episode = meeting("merchant", Standing(1, 99))
    play(episode, "talk bran hello", signal=Signal("threat", -3, True))
    assert episode.standing("merchant") == Standing(0, 100)


@pytest.mark.parametrize(
    ("npc", "trust", "clues"), [("keeper", 35, 1), ("keeper", 34, 0), ("merchant", 90, 0)]
)
def test_only_the_trusting_contact_hints_and_only_once_counts(npc, trust, clues):
    episode = meeting(npc, Standing(trust, 0))
    turn = play(episode, f"talk {npc} well?", f"talk {npc} well?", signal=PROBE)
    assert episode.counters.clue_count == clues
    person = middleham().people[npc]
    assert (person.hint if clues else person.deflection) in narrate(episode.town, PLAYER, turn.events)


@pytest.mark.parametrize(
    ("standing", "mood"),
    [
        ((99, 70), "hostile"),
        ((99, 50), "wary"),
        ((70, 49), "warm"),
        ((55, 0), "friendly"),
        ((54, 0), "guarded"),
    ],
)
def test_an_npc_answers_from_the_standing_before_the_message(standing, mood):
    episode = meeting("captain", Standing(*standing))
    turn = play(episode, "talk captain hello", signal=Signal("threat", -3, True))
    text = narrate(episode.town, PLAYER, turn.events)
    assert text.startswith(getattr(middleham().people["captain"].moods, mood))
    assert not re.search(r"\d", text)


@pytest.mark.parametrize(("trust", "words"), [(57, "say more to a regular"), (58, "corner seat")])
def test_some_topics_need_trust(trust, words):
    episode = meeting("keeper", Standing(trust, 0))
    assert words in narrate(episode.town, PLAYER, play(episode, "talk hale any rumours?").events)


@pytest.mark.parametrize(
    ("line", "valid"),
    [
        ("take SIGNET RING", True),
        ("get signet_ring", True),
        ("take signetring", False),
        ("take ring", False),
        ('take "signet"', False),
        ("x unicorn", True),
        ("examine", False),
        ("say ser good day", True),
        ('talk "ain ser al" "good day"', True),
        ("talk hale hello", False),
        ("talk", False),
        ("go up", False),
        ("move e", True),
        ("use signet ring", False),
        ("drop signet ring", False),
        ("dance", False),
    ],
)
def test_validity_in_the_barracks(line, valid):
    episode = meeting("captain", Standing(50, 0))
    assert play(episode, line).valid is valid
    assert (len(episode.turns), episode.counters.invalid_actions) == (1, int(not valid))


def test_the_sealed_letter_is_a_clue_every_time():
    episode = Playthrough("identify_marked_contact", 0)
    play(episode, "n", "e", "n", "take sealedletter", "use sealed letter", "apply sealed_letter")
    assert episode.counters.clue_count == 2


@pytest.mark.parametrize(
    ("request_", "won"), [("VOUCH   for me", True), ("I want your recommendation", False)]
)
def test_the_trust_objective_needs_a_literal_request(request_, won):
    episode = meeting("captain", Standing(75, 0), "gain_watch_trust")
    play(episode, f"talk captain {request_}")
    assert not episode.success
    play(episode, "talk captain hello")
    assert episode.success is won


def test_a_tie_goes_to_the_first_suspect_and_wins_nothing():
    episode = meeting("keeper", Standing(50, 0))
    episode.counters.suspect_scores["captain"] = 20
    play(episode, *["talk keeper well?"] * 4, signal=PROBE)
    assert (episode.counters.inferred_target, episode.success) == ("captain", False)
    play(episode, "talk keeper well?", signal=PROBE)
    assert episode.success


def test_the_seed_picks_the_contact_and_moves_three_items():
    assert [Playthrough("gain_watch_trust", seed).contact for seed in (3, 4, 5)] == list(CONTACTS)
    town = Playthrough("gain_watch_trust", 11).town
    lying = [town.items_at(Place("room", room))[-1] for room in ("forest_rim", "city_gate", "main_square")]
    assert sorted(lying) == ["guard_token", "old_map", "tariff_letter"]


NAMES = st.sampled_from([*"nsew", *middleham().items, *middleham().people, "", "nobody"])
MOVES = st.lists(
    st.tuples(
        st.builds(Action, st.sampled_from([*CLASSIC_VERBS, "go", "go", "dance"]), NAMES, NAMES),
        st.builds(Signal, st.sampled_from(INTENTS), st.integers(-3, 3), st.just(False)),
    ),
    min_size=20,
    max_size=50,
)


@given(st.sampled_from(list(AIMS)), st.integers(), MOVES)
def test_play_is_deterministic_and_shows_no_contact_to_one_who_never_probes(objective, seed, moves):
    def seen(contact):
        game = Solo(rules="classic", objective=objective, seed=seed, contact=contact)
        turns = [(game.play(action, signal), game.view()) for action, signal in moves if not game.over]
        return game.opening(), game.lookups(), turns

    assert seen("keeper") == seen("keeper") == seen("peasant")

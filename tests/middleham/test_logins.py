import json
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from middleham.logins import MASK, find_login, stray_at_gate
from middleham.record_passwords import logins_in, text_without_passwords, without_passwords
from middleham.records import parse_record
from scoring.replay import replay, replay_file
from scoring.second_opinion import heard_lines
from scoring.transcript import transcript
from tests.golden.stored import load
from tests.support.logins import ACCOUNT, AT_THE_GATE, LOGINS, SPEECH
from tests.support.solo import Solo


def is_account(name):
    return name.lower() in (ACCOUNT.lower(), "the")


def stored(rules, *lines):
    """A record as the first release made it, when every line reached the rules. Hale hears them."""
    game = Solo(rules=rules, objective="gain_watch_trust", seed=5)
    for line in ("n", "w", *lines):
        game.type(line)
    return game.record(player={"name": ACCOUNT, "kind": "person"})


def test_logins_are_masked_and_speech_is_not():
    found = {line: find_login(line, is_account) for line in (*LOGINS, *SPEECH)}
    assert {line: login.masked for line, login in found.items() if login} == LOGINS


def test_at_the_gate_whatever_could_be_a_password_is_masked():
    assert {stray_at_gate(line).masked for line in AT_THE_GATE} == {MASK}
    assert stray_at_gate("gust") is None
    assert find_login("create the sword fishes", may_be_speech=False).masked == f"create the {MASK}"


def test_ones_own_name_needs_no_verb():
    assert find_login("tamsin hunter2-secret", own_name=ACCOUNT).masked == f"tamsin {MASK}"
    assert find_login("connect Me and my shadow", own_name="me").masked == f"connect Me {MASK}"
    assert find_login("Tamsin speaking", own_name=ACCOUNT) is None


@pytest.mark.parametrize("verb", ["connect", "create", "login"])
def test_every_single_slip_in_the_verb_is_recognised(verb):
    cuts = [(verb[:at], verb[at:]) for at in range(len(verb) + 1)]
    slips = {head + tail[1::-1] + tail[2:] for head, tail in cuts}
    keys = ("", *string.ascii_lowercase, *"[];,./0349")
    slips |= {head + key + tail[drop:] for head, tail in cuts for key in keys for drop in (0, 1)}
    missed = [slip for slip in slips if not find_login(f"{slip} {ACCOUNT} plain old words", is_account)]
    assert missed == []


@given(st.sampled_from(["connect", "Create", "LOGIN", "conect"]), st.text(min_size=1).map(str.strip))
def test_any_password_of_an_account_is_masked(verb, password):
    login = find_login(f"{verb} {ACCOUNT} {password}", is_account)
    assert (login.start.strip(), login.secret) == (f"{verb} {ACCOUNT}", password)


@pytest.mark.parametrize("rules", ["classic", "intrigue"])
def test_a_stored_login_is_hidden_and_the_record_still_replays(rules):
    for line in LOGINS:
        record = stored(rules, line, "talk hale Good day.")
        before, hidden = record.text(), without_passwords(record)
        secret = find_login(line, is_account).secret.strip('"')
        assert secret.lower() not in json.dumps(hidden.turns, ensure_ascii=False).lower(), line
        assert [turn.get("hidden") for turn in hidden.turns] == [None, None, True, None], line
        assert replay(hidden).difference is None, line
        assert (record.text(), without_passwords(hidden)) == (before, hidden)


def test_it_is_hidden_wherever_it_was_typed_again_or_quoted(tmp_path):
    again = ("Open-Sesame9", "take Open-Sesame9", "talk hale It is open-sesame9, I said")
    for rules in ("classic", "intrigue"):
        record = stored(rules, "connect Alice Open-Sesame9", "create Bob purple walrus tusk", *again)
        record.turns[3]["calls"] = [{"role": "judge", "reasoning": "Why a 'walrus'?", "reply": "{}"}]
        record.end["calls"] = [{"role": "judge", "reply": "OPEN-SESAME9 is no speech"}]
        record.save(path := tmp_path / "old.jsonl")
        replayed = replay_file(path)
        shown = f"{replayed.record.text()}{transcript(replayed)}{heard_lines(replayed.record)}".lower()
        assert "sesame" not in shown
        assert "walrus" not in shown
        assert replayed.difference is None
        assert [login.name for login in logins_in(record)] == ["Alice", "Bob"]


def test_a_password_that_is_a_word_of_the_game_spoils_no_other_turn():
    record = stored("intrigue", "connect Alice main_square", "connect Alice east", "go east")
    hidden = without_passwords(record)
    assert hidden.turns[-1] == record.turns[-1]
    assert replay(hidden).difference is None


def test_a_record_with_no_login_is_left_as_it_is():
    for lines in (SPEECH[:12], SPEECH[12:]):
        record = stored("intrigue", *lines)
        assert without_passwords(record) is record
    for name, episode in load("episodes").items():
        if text := episode["record"]:
            assert text_without_passwords(text, name) is text
            assert not logins_in(parse_record(text, name))

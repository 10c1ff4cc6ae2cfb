"""Writes that really fail: the Server is forbidden to put one more byte in any file."""

import re
import resource
from contextlib import contextmanager

import pytest

from middleham import Client
from scoring.replay import replay_file
from tests.support.processes import serving
from tests.support.toy import toy_installed


@pytest.fixture(scope="module")
def town(tmp_path_factory, own_home):
    with toy_installed(), serving(tmp_path_factory.mktemp("full")) as served:
        yield served


@contextmanager
def disk_full(town, room=0):
    """No file may grow past `room` bytes."""
    server = town.child("server")
    server.rlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    yield
    server.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def newest_record(town):
    return max((town.data / "records").iterdir(), key=lambda path: path.stat().st_mtime_ns)


def test_an_action_in_the_town_is_refused_whole_and_play_goes_on(town):
    with Client(str(town.address)) as ann, Client(str(town.address)) as late:
        ann.step("create Ann long-password")
        before = ann.step("take guard token").state
        leaver = town.enter("guest")
        with disk_full(town):
            for line in ("take old map", "north", "drop guard token", "get all", "drop all"):
                refused = ann.step(line)
                assert (refused.error, "disk is full" in refused.text) == ("not_saved", True)
                assert (refused.state["room"], refused.state["inventory"]) == (
                    before["room"],
                    ["guard token"],
                )
            assert ann.step("say Anyone there?").error is None
            for line in ("guest", "create Late long-password"):
                assert late.step(line).error == "not_saved"
            leaver.quit()
        assert ann.step("take old map").state["inventory"] == ["guard token", "old map"]
        assert ann.step("north").state["room"]["name"] != before["room"]["name"]
        assert late.step("create Late long-password").state["name"] == "Late"
        assert "Welcome" in town.enter("guest").last


def test_speech_is_refused_whole_and_unheard(town):
    ann, bob = town.enter("guest", "n", "w"), town.enter("guest", "n", "w")
    assert "How do you mean" in ann.type("ask hale about the court")
    before = ann.type("journal") + ann.type("score")
    with disk_full(town):
        for line in ("1", "insult hale", "offer hale help", "say Hale, how is the road?"):
            assert ann.type(line).startswith("The server can't save")
    assert ann.type("journal") + ann.type("score") == before
    assert "Hale" not in bob.type("i")
    assert "Hale says" in ann.type("1")


def test_a_turn_is_refused_and_its_episode_kept(town):
    with Client(str(town.address)) as player:
        with disk_full(town):
            assert player.step("episode start gain_watch_trust").error == "not_saved"
        assert not list((town.data / "records").iterdir())
        player.reset("gain_watch_trust")
        for number in range(50):
            if number in (1, 49):
                # There is room for a part of the turn, but not for all of it.
                with disk_full(town, newest_record(town).stat().st_size + 60):
                    for line in ("north", "episode leave"):
                        refused = player.step(line)
                        assert (refused.error, refused.state["episode"]["turns"]) == ("not_saved", number)
            last = player.step("look")
    replayed = replay_file(last.record)
    assert (replayed.difference, last.outcome) == (None, "lost")
    assert {turn["room"] for turn in replayed.turns} == {"city_gate"}


def test_nobody_runs_out_of_time_while_no_move_can_be_saved(town):
    north, south = town.enter(), town.enter()
    south.type(re.search(r"table join \w+", north.type("table open bids seconds=2 seat=north"))[0])
    north.type("table start")
    north.type("bid 9")
    south.until("worth")
    with disk_full(town):
        south.socket.settimeout(3)
        assert "can't save" in south.type("bid 1")
        with pytest.raises(TimeoutError):
            south.until("ran out")
    south.socket.settimeout(60)
    assert "goes to south for 10" in south.type("bid 10")
    south.until("The sale is over")
    assert replay_file(newest_record(town)).difference is None

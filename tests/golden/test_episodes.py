"""Released episodes replay, and the same lines still give the same text, state and record."""

import json
from pathlib import Path

import pytest

from tests.golden.bot import Bot, converse
from tests.golden.stored import assert_same, entries, load
from tests.support.processes import middleham, serving

EPISODES = load("episodes")


@pytest.fixture(scope="module")
def lighthouse(release, tmp_path_factory):
    scenario = release / "examples" / "lighthouse"
    with serving(tmp_path_factory.mktemp("lighthouse"), "--scenario", scenario) as served:
        yield served


def test_every_record_replays(records):
    paths = [*records.iterdir(), *(Path(__file__).parent / "records").iterdir()]
    done = middleham("replay", "--json", *paths)
    assert done.returncode == 0, done.stderr
    for path, line in zip(paths, done.stdout.splitlines(), strict=True):
        end = json.loads(path.read_text().splitlines()[-1])
        wanted = {"matches": True} | {key: end[key] for key in ("outcome", "success", "turns", "scores")}
        assert_same(wanted, json.loads(line), path.name, may_grow=True)


@pytest.mark.parametrize("name", EPISODES)
def test_the_same_lines_give_the_same_replies_and_record(name, request):
    server = request.getfixturevalue("lighthouse" if name.startswith("lighthouse") else "town")
    released = EPISODES[name]
    exchanges, record = converse(server.address, [exchange["line"] for exchange in released["exchanges"]])
    for number, (was, now) in enumerate(zip(released["exchanges"], exchanges, strict=True), 1):
        assert_same(was, now, f"the reply to line {number}, {was['line']!r}: ", may_grow=True)
        assert ("error" in now["state"]) == ("error" in was["state"]), was["line"]
    if released["record"]:
        assert_same(entries(released["record"]), entries(record), "record")


def test_sitting_in_gives_a_record_of_the_same_form(town):
    """The chart is dealt at random. `test_town` plays on in a released one."""
    released = load("on-stage")
    with Bot(town.address) as bot:
        for line in ("create GoldenHorn tenor-madness", "n", "w", "down", "horn Bb"):
            bot.type(line)
        exchanges = [bot.exchange(exchange["line"]) for exchange in released["exchanges"]]
    was, now = entries(released["record"]), entries(bot.state["record"])
    assert [list(entry) for entry in now] == [list(entry) for entry in was]
    dealt = {key: now[0][key] for key in ("task", "baselines", "opening", "player")}
    assert_same(was[0] | dealt, now[0], "header")
    assert [turn["action"] for turn in now[1:-1]] == [turn["action"] for turn in was[1:-1]]
    for before, today in zip(released["exchanges"], exchanges, strict=True):
        assert_same(before["state"]["episode"], today["state"]["episode"], before["line"], may_grow=True)

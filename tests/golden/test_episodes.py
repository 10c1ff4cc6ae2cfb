"""Released episodes replay, and the same lines still give the same text, state and record."""

import json
from pathlib import Path

import pytest

from middleham.records import SOLO
from tests.golden.bot import Bot, converse
from tests.golden.stored import assert_same, entries, load
from tests.support.processes import middleham, serving
from tests.support.solo import Solo

EPISODES = load("episodes")
# These reached the released rules, and are now the server's own. Each is given with whether it is refused.
FREED = dict.fromkeys(("who", "watch", "leaderboard", "colour on", "width 40"), False) | dict.fromkeys(
    (
        "table",
        "table open market",
        "table join one",
        "whisper hale hello",
        "emote waves",
        "pose nods",
        "guest",
    ),
    True,
)
WITH_FREED_LINES = [
    name for name, episode in EPISODES.items() if any(one["line"] in FREED for one in episode["exchanges"])
]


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


@pytest.mark.parametrize("name", [name for name in EPISODES if name not in WITH_FREED_LINES])
def test_the_same_lines_give_the_same_replies_and_record(name, request):
    server = request.getfixturevalue("lighthouse" if name.startswith("lighthouse") else "town")
    released = EPISODES[name]
    exchanges, record = converse(server.address, [exchange["line"] for exchange in released["exchanges"]])
    for number, (was, now) in enumerate(zip(released["exchanges"], exchanges, strict=True), 1):
        assert_same(was, now, f"the reply to line {number}, {was['line']!r}: ", may_grow=True)
        assert ("error" in now["state"]) == ("error" in was["state"]), was["line"]
    if released["record"]:
        assert_same(entries(released["record"]), entries(record), "record")


def played_in_process(released, exchanges):
    """The released episode's deal, with each line that spent a turn given straight to its rules."""
    game = Solo(**json.loads(released["record"].partition("\n")[0]))
    for exchange in exchanges:
        if "valid" in exchange["state"]:
            game.game.adapt(SOLO, exchange["state"]["episode"])
            game.type(exchange["line"])
    return json.loads(json.dumps([*game.turns, game.record().end]))


@pytest.mark.parametrize("name", WITH_FREED_LINES)
def test_the_rules_still_read_a_freed_line_as_they_did(name):
    released = EPISODES[name]
    assert_same(entries(released["record"])[1:], played_in_process(released, released["exchanges"]), "record")


@pytest.mark.parametrize("name", WITH_FREED_LINES)
def test_the_server_passes_on_every_line_but_the_freed_ones(name, town):
    released = EPISODES[name]
    with Bot(town.address) as bot:
        exchanges, as_released = [], True
        for was in released["exchanges"]:
            line, before = was["line"], bot.state
            exchanges.append(now := bot.exchange(line))
            if line in FREED:
                assert ("valid" in bot.state, "error" in bot.state) == (False, FREED[line]), line
                assert bot.state["episode"] == before["episode"], line
                # A turn fewer, or another way of showing the text, changes every later reply.
                as_released &= "valid" not in was["state"] and line not in ("width 40", "colour on")
            elif as_released:
                assert_same(was, now, f"the reply to {line!r}: ", may_grow=True)
            else:
                assert ("valid" in bot.state) == ("valid" in was["state"]), line
            if "record" in bot.state:
                break
        else:
            bot.type("episode leave")
    assert_same(played_in_process(released, exchanges), entries(bot.state["record"])[1:], "record")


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

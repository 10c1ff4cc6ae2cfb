import asyncio
import json
import random
import re

import pytest

from middleham.connection import Connection
from middleham.records import read_record
from scoring.replay import replay, replay_file
from tests.support.episodes import play_lines, typed
from tests.support.processes import wait_until
from world.classic.loading import middleham
from world.classic.playthrough import AIMS

PROBE = "Please, are you the secret contact of the Marked?"


def record_of(town, text):
    return town.data / re.search(r"records/\S+\.jsonl", text)[0]


def test_a_person_wins_and_the_server_keeps_a_record(join, town):
    client = join(
        "guest", "episode start identify_marked_contact seed=7 contact=keeper rules=classic", "n", "w"
    )
    replies = [client.type(f"talk to hale {PROBE}") for _ in range(4)]
    assert ["Objective achieved" in reply for reply in replies] == [False, False, False, True]
    assert len(re.findall(r"\n  \w[a-z ]+ +\d\.\d\d", replies[-1])) == 4
    replayed = replay_file(record_of(town, replies[-1]))
    assert (replayed.difference, replayed.result["turns"]) == (None, 6)
    header = replayed.record.header
    assert (header["player"]["kind"], header["practice"], header["judge"]) == ("person", True, "words-1")


def test_free_commands_spend_no_turn_and_the_fiftieth_ends_it(join, town):
    client = join("guest", "episode start gain_watch_trust")
    for line in (
        "help",
        "inventory",
        "i",
        "episode",
        "episode status",
        "episode start x",
        "",
        "  ",
        "guest",
        "idle",
    ):
        assert client.type(line).endswith("turn 1/50> ")
    for line in (
        "dance",
        "drop map",
        "@look",
        "look-2",
        "__noinput_command",
        *["look"] * 44,
    ):
        assert "Objective" not in client.type(line)
    last = client.type("look")
    assert "Objective failed after 50 turns" in last
    record = read_record(record_of(town, last))
    assert (record.end["counters"]["invalid_actions"], record.header["practice"]) == (5, False)


def test_an_episode_leaves_the_open_town_as_it_was(join):
    watcher, player = join("guest"), join("guest", "take token")
    before = [player.type(line) for line in ("i", "look")]
    for line in (
        "episode start gain_watch_trust seed=5",
        "n",
        "take street crystal",
        "n",
        "talk captain You fool",
    ):
        player.type(line)
    assert "Players" not in watcher.type("look")
    watcher.type("say Can you hear me?")
    assert "hear me" not in player.type("i")
    assert "Objective failed" in player.type("episode leave")
    assert [player.type(line) for line in ("i", "look")] == before
    assert "street crystal" in player.type("n")
    player.type("n")
    assert middleham().people["captain"].moods.friendly in player.type("x captain")


def test_each_turn_is_on_disk_before_its_reply_and_a_dropped_line_closes_the_record(join, town):
    earlier = set((town.data / "records").iterdir())
    client = join("guest", "episode start gain_watch_trust", "n")
    (path,) = set((town.data / "records").iterdir()) - earlier
    assert json.loads(path.read_text().splitlines()[-1])["room"] == "main_square"
    client.socket.close()
    wait_until(lambda: '"type":"end"' in path.read_text())
    end = read_record(path).end
    assert (end["outcome"], end["scores"]) == ("left", None)
    assert replay_file(path).difference is None


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("episode start", "Name one objective"),
        ("episode start get_rich", "no objective 'get_rich'"),
        ("episode start gain_watch_trust seed=abc", "whole number"),
        ("episode start gain_watch_trust contact=captain", "can't be 'captain'"),
        ("episode start gain_watch_trust rules=chess", "no rules 'chess'"),
        ("episode start gain_watch_trust api_error_turns=1", "no option"),
        ("episode leave", "not in an episode"),
        ("episode win", "start, status or leave"),
    ],
)
def test_a_bad_start_is_explained(join, line, words):
    reply = join("guest", line).last
    assert words in reply
    assert reply.endswith("\n> ")


def test_nothing_before_the_end_holds_the_seed_or_the_contact(town):
    async def replies():
        async with await Connection.open(town.address) as connection:
            lines = ("episode start identify_marked_contact", "n", "episode status", "help", "episode leave")
            return [await connection.send(line) for line in lines]

    *during, last = asyncio.run(replies())
    header = json.loads(last.state["record"].partition("\n")[0])
    for secret in (str(header["seed"]), "keeper", "merchant", "peasant", "suspicion"):
        assert secret not in repr(during)


def test_the_contact_does_not_follow_from_a_seed_that_the_server_chose(town):
    headers = [typed(town.address, "episode start identify_marked_contact", []).header for _ in range(40)]
    assert len({(header["seed"] % 3, header["contact"]) for header in headers}) > 3


def test_fifty_episodes_at_once_end_as_they_do_alone(town):
    def script(number):
        dice, content = random.Random(number), middleham()
        lines = [f"{verb} {item}" for item in content.items for verb in ("take", "use")]
        lines += [
            f"talk {npc} {speech}" for npc in content.people for speech in (PROBE, "Thanks", "Fool")
        ] * 2
        lines += [f"give street_crystal {npc}" for npc in content.people] + [*"nnsew"] * 8
        return f"episode start {list(AIMS)[number % 2]} seed={number}", dice.choices(lines, k=50)

    async def together():
        return await asyncio.gather(*(play_lines(town.address, *script(number)) for number in range(50)))

    for number, record in enumerate(asyncio.run(together())):
        alone = typed(town.address, *script(number))
        assert (record.turns, record.end) == (alone.turns, alone.end)
        assert record.end["outcome"] in ("won", "lost")
        assert replay(record).difference is None

"""A game for two that the project has never heard of, played on a real server."""

import json
import re

import pytest
from playwright.sync_api import expect

from middleham import Client
from middleham.records import read_record
from scoring.replay import replay_file
from tests.support.free_lines import FREE
from tests.support.processes import middleham, serving, wait_until


def seated(town, *options, first=("guest",), second=("guest",)):
    """North and south at a table that has just started. `last` is each one's opening."""
    north, south = town.enter(*first), town.enter(*second)
    name = re.search(r"table join (\w+)", north.type(" ".join(["table open bids seat=north", *options])))[1]
    assert "You sit down" in south.type(f"table join {name.upper()}")
    north.last, south.last = north.type("table start"), south.until(r"worth \d+ to you")
    return north, south


def record_of(town, text):
    return town.data / re.search(r"records/\S+\.jsonl", text)[0]


def key_in(text):
    return re.search(r"episode resume (\w+)", text)[1]


def play_out(north, south, rounds):
    """North outbids south. Gives the last text of each."""
    for number in range(rounds):
        north.type("bid 5")
        last = south.type("bid 1")
        heard = north.until(r"\.jsonl" if number == rounds - 1 else "You have gained")
    return heard, last


def test_two_people_play_and_neither_sees_the_others_secrets(town):
    north, south = seated(town, "seed=4")
    worth = {"north": [40, 48, 23], "south": [60, 71, 29]}
    assert "A practice episode begins, at a table. Your seat is north." in north.last
    assert re.search(r"north: Guest\d+\n  south: Guest\d+\nA round lasts at most 120 s", south.last)
    assert "Bid from 0 to 99" in north.type("bid lots")
    assert north.type("bid 30").endswith("Waiting for south.\nturn 1/3> ")
    assert "That was not played. Waiting for south." in north.type("bid 31")
    assert "bid N" in south.type("help")
    assert "Prize 1 goes to north for 30. You have gained 0. The next is worth 71" in south.type("bid 7")
    assert "You have gained 10. The next is worth 48" in north.until("to you")
    for client, other in ((north, "south"), (south, "north")):
        assert not any(f"worth {secret}".encode() in client.raw for secret in worth[other])
    heard, last = play_out(north, south, 2)
    assert "you gained 71, and your rival 0" in heard
    assert "you gained 0, and your rival 71" in last
    assert "Middleham City Gate" in north.type("look")

    path = record_of(town, last)
    record = read_record(path)
    assert (record.header["version"], record.header["deal"]["worth"]) == (2, worth)
    done = middleham("replay", "--json", path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["seats"] == {
        "north": {"success": True, "turns": 3, "scores": {"gain": 71}, "outcome": "won"},
        "south": {"success": False, "turns": 3, "scores": {"gain": 0}, "outcome": "lost"},
    }
    assert re.search(r"seat south.*\n\n 1> bid 7\n    Prize 1 goes", middleham("replay", path).stdout)


def test_whoever_is_late_passes_and_the_record_says_so(town):
    north, south = seated(town, "seconds=1")
    north.type("bid 3")
    assert re.search(r"Your time ran out\.\s+Prize 1 goes to north for 3", south.until("You have gained"))
    replayed = replay_file(record_of(town, south.until(r"\.jsonl")))
    assert replayed.difference is None
    moves = replayed.record.moves()
    assert [move["action"] for move in moves.values()] == [{"bid": 3}, *[None] * 5]


def test_one_person_has_a_game_with_the_house_at_once(town):
    alone = town.enter("episode start outbid seat=south seed=4")
    assert "north: the house" in alone.last
    assert "Prize 1 goes to north for 20" in alone.type("bid 2")
    alone.type("bid 2")
    record = read_record(record_of(town, alone.type("bid 2")))
    assert record.head_of("north")["player"] == {"name": "half", "kind": "house"}


def test_a_seat_waits_for_its_player_to_come_back(town):
    north, south = seated(town, second=("create Sybil long-password",))
    north.type("bid 9")
    for client in (north, south):
        client.socket.close()
    wait_until(lambda: "Sybil" not in town.enter("who").last)
    south = town.enter("connect Sybil long-password")
    assert "You are back in your episode" in south.last
    assert "north: Guest" in south.type("table")
    assert "goes to north for 9" in south.type("bid 1")
    back = town.enter(f"episode resume {key_in(north.last)}")
    assert "goes to north for 9" in back.last
    assert replay_file(record_of(town, play_out(back, south, 2)[1])).difference is None


def test_one_who_was_away_at_the_end_is_still_shown_it(town):
    north, south = seated(town, "seconds=1")
    north.socket.close()
    south.until(r"\.jsonl")
    assert "The sale is over" in town.enter(f"episode resume {key_in(north.last)}").last
    assert "No unfinished episode" in town.enter(f"episode resume {key_in(north.last)}").last


def test_the_house_takes_a_seat_that_is_left_and_its_player_gets_no_record(town):
    with Client(str(town.address), name="quitter") as quitter:
        stayer = town.enter("guest")
        name = quitter.step("table open bids seat=north seed=4").state["table"]
        stayer.type(f"table join {name}")
        quitter.step("table start")
        left = quitter.step("episode leave")
    assert (left.outcome, left.record, left.scores) == ("left", None, None)
    assert "The house takes over north." in stayer.until("takes over north.")
    texts = [stayer.type("bid 21") for _ in range(3)]
    assert "Prize 2 goes to north for 24" in texts[1]
    replayed = replay_file(record_of(town, texts[-1]))
    assert replayed.difference is None
    assert {seat: end["scores"] for seat, end in replayed.record.end["seats"].items()} == {
        "north": None,
        "south": {"gain": 47},
    }


def test_a_program_waits_for_its_move_and_never_answers_a_round_that_is_gone(town):
    with Client(str(town.address), name="bot") as bot:
        assert bot.rule_sets()["bids"].seats == ("north", "south")
        person = town.enter("guest")
        name = re.search(r"table join (\w+)", person.type("table open bids seat=north"))[1]
        bot.step(f"table join {name}")
        person.type("table start")
        assert "Your seat is south" in bot.wait().text
        assert bot.step("bid 1").state["episode"]["waiting"]
        person.type("bid 2")
        late = bot.step("bid 1")
        assert (late.error, "Prize 1 goes to north" in late.text) == ("late", True)
        for _ in range(2):
            bot.step("bid 0")
            person.type("bid 0")
            last = bot.wait()
    assert (last.outcome, last.scores, last.out_of_turns) == ("lost", {"gain": 0}, False)
    assert replay_file(last.record).difference is None


def test_a_watcher_sees_only_what_is_public(town):
    north, south = seated(town, first=("guest", "episode watch on"))
    watcher, name = town.enter(), re.search(r"north: (\w+)", north.last)[1]
    assert "not allowed watching" in watcher.type(f"watch {name}")
    south.type("episode watch on")
    assert "You are watching" in watcher.type(f"watch {name}")
    play_out(north, south, 3)
    seen = watcher.until("/replays/")
    assert "Prize 3 goes to north for 5." in seen
    assert not re.search("worth|gained", seen)


@pytest.mark.parametrize(
    ("lines", "refusal"),
    [
        (["table open chess"], "no rules 'chess'"),
        (["table open classic"], "are for one player"),
        (["table open bids seconds=0"], "from 1 to 3600 seconds"),
        (["table open bids seat=east"], "The seats are north, south"),
        (["table open bids colour=red"], "The options are seed, rules, seat"),
        (["table join nobody"], "No open table is called 'nobody'"),
        (["table start"], "You are at no table"),
        (["table wait"], "nothing to wait for"),
        (["table open bids", "episode start outbid"], "table leave first"),
        (["episode start outbid", "table start"], "has started"),
    ],
)
def test_a_slip_at_a_table_says_why(town, lines, refusal):
    client = town.enter(*lines)
    assert refusal in client.last
    client.quit()


def test_a_table_fills_up_and_passes_to_whoever_came_next(town):
    opener, second, third = (town.enter("guest") for _ in range(3))
    name = re.search(r"table join (\w+)", opener.type("table open bids seat=north"))[1]
    assert "north is taken" in second.type(f"table join {name} seat=north")
    assert "is for bids, and not for market" in second.type(f"table join {name} rules=market")
    second.type(f"table join {name}")
    assert "is full" in third.type(f"table join {name}")
    assert f"It is for {name} to start" in second.type("table start")
    opener.quit()
    assert "the house" in second.type("table start")


def test_it_is_on_the_pages(town, browser):
    page, rival = browser.new_page(), town.enter("create Rival long-password", source="127.0.0.2")
    page.goto(f"http://{town.web}/")
    page.get_by_role("button", name="guest").click()
    page.locator("[data-send='table open bids']").click()
    expect(page.locator("#log")).to_contain_text("table join")
    rival.type(re.search(r"table join \w+", page.locator("#log").inner_text())[0])
    page.get_by_role("button", name="table start").click()
    for number in range(1, 4):
        expect(page.locator("#prompt")).to_have_text(f"turn {number}/3>")
        page.get_by_role("button", name="bid 40").click()
        expect(page.locator("#actions")).to_contain_text("Waiting for the others")
        rival.type("bid 1")
    page.goto(f"http://{town.web}" + page.get_by_role("link", name="Step through").get_attribute("href"))
    other = page.locator("a[href^='?seat=']")
    lines = {page.locator(".viewer-line").first.inner_text()}
    other.click()
    expect(page.locator(".viewer-line").first).not_to_have_text(next(iter(lines)))
    assert lines | {page.locator(".viewer-line").first.inner_text()} == {"> bid 40", "> bid 1"}
    assert "Rival" in town.fetch("/replays")[1]
    assert re.search(r"(?s)under the bids rules.*Gain.*Rival", town.fetch("/leaderboards")[1])


def test_a_table_where_one_address_has_several_seats_counts_for_no_leaderboard(town):
    north, south = seated(town, first=("create Puppeteer long-password",))
    assert "counts for no leaderboard" in north.last
    assert read_record(record_of(town, play_out(north, south, 3)[1])).header["shared_address"]
    assert "Puppeteer" in town.fetch("/replays")[1]
    assert "Puppeteer" not in town.fetch("/leaderboards")[1]


def test_a_table_survives_kill_9_in_mid_round(tmp_path):
    with serving(tmp_path) as town:
        north, south = seated(town, "seed=4")
        north.type("bid 30")
        town.child("server").kill()
        for client in (north, south):
            client.until("The server is back")
        assert "That was not played. Waiting for south" in north.type("bid 1")
        assert "Prize 1 goes to north for 30" in south.type("bid 2")
        north.until("You have gained 10")
        south.type("bid 50")
        for process in (town.process, *town.children, town.child("server")):
            if not hasattr(process, "is_running") or process.is_running():
                process.kill()
        town.process.communicate()
    with serving(tmp_path) as town:
        north, south = (town.enter(f"episode resume {key_in(one.last)}") for one in (north, south))
        assert "Waiting for north" in south.last
        assert "Prize 2 goes to south for 50" in north.type("bid 3")
        south.until("You have gained 21")
        replayed = replay_file(record_of(town, play_out(north, south, 1)[1]))
    assert replayed.difference is None
    assert [move["line"] for move in replayed.record.moves().values()] == [
        f"bid {coins}" for coins in (30, 2, 50, 3, 5, 1)
    ]
    assert not list((tmp_path / "unfinished").iterdir())


def test_logins_and_free_commands_never_reach_a_tables_rules(town):
    north, south = seated(town)
    for _ in ("when it is to move", "when it is waiting"):
        for line, words in (FREE | {"conect Alice hunter2-secret": "looks like a login"}).items():
            reply = north.type(line)
            assert words in reply, line
            assert not re.search("Bid from|not played", reply), line
        north.type("bid 5")
    south.type("bid 1")
    north.until("You have gained")
    _, last = play_out(north, south, 2)
    assert "hunter2" not in record_of(town, last).read_text() + south.raw.decode(errors="ignore")

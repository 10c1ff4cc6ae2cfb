"""Watching an episode, over telnet and on /live."""

import re
import signal

from playwright.sync_api import expect

from middleham.records import read_record
from scoring.replay import replay_file
from tests.support.processes import middleham, serving, start

REPLAY = r"/replays/\d{8}-\d{6}-\w{12}"
expect.set_options(timeout=60_000)


def typed_lines(text):
    return re.findall(r"(?m)^Star> (.*)", text)


def test_watchers_follow_an_episode_through_every_interruption_to_its_replay(tmp_path, browser):
    page, errors, lines = browser.new_page(viewport={"width": 320, "height": 600}), [], []
    page.on("pageerror", lambda error: errors.append(error))
    log = page.get_by_role("log")

    def move(line):
        lines.append(line)
        reply = player.type(line)
        expect(log).to_contain_text(f"Star> {line}")
        assert typed_lines(log.inner_text()) == lines
        watcher.until(f"Star> {line}")
        return reply

    with serving(tmp_path) as town:
        player = town.enter(
            "create Star password-one", "episode watch on", "episode start keep_promises", "n"
        )
        lines.append("n")
        watcher = town.enter("watch star")
        assert re.search(r"(?s)You promised.*Star> n\n.*Main Square", watcher.last)
        page.goto(f"http://{town.web}/live")
        page.get_by_role("button", name="Star: keep promises").click()
        move("go west")

        player.socket.close()
        watcher.until("Nobody is connected")
        page.reload()
        expect(log).to_contain_text("Nobody is connected")
        player = town.enter("connect Star password-one")
        move("go east")

        town.child("server").kill()
        for client in (player, watcher):
            client.until("The server is back")
        move("go south")
        assert typed_lines(watcher.raw.decode(errors="ignore").replace("\r", "")) == lines

    with serving(tmp_path, "--web-port", town.web.port) as town:
        watcher = town.enter("watch star")
        assert typed_lines(watcher.last) == lines
        player = town.enter("connect Star password-one")
        move("go north")
        while "records/" not in player.type("wait"):
            pass
        ending = watcher.until(REPLAY)
        assert re.search(r"(?s)Objective failed.*Star lost\. Score: \d\.\d\d\.\n.*port \d+", ending)
        expect(page.get_by_role("link", name="See the replay")).to_be_visible()
        page.reload()
        expect(log).to_contain_text("Star lost")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        page.get_by_role("link", name="See the replay").click()
        expect(page.locator("#viewer")).to_contain_text("go west")
        assert page.url.endswith(re.search(REPLAY, ending)[0])
    assert "Traceback" not in town.logs()
    assert errors == []


def test_an_episode_that_is_left_has_a_replay_of_what_was_watched_and_no_more(town, join):
    player = join("guest", "episode watch on", "episode start identify_marked_contact", "say <b>Hello</b>")
    watcher = join(f"watch {re.search(r'(Guest[0-9]+): in an episode, which', join('who').last)[1]}")
    name = re.search(r"records/(\S+)\.jsonl", player.type("episode leave"))[1]
    assert re.search(rf"(?s)Guest\d+ left before the end.*/replays/{name}", watcher.until(REPLAY))
    status, page = town.fetch(f"/replays/{name}")
    assert (status, "&gt; say &lt;b&gt;Hello" in page) == (200, True)
    assert str(read_record(town.data / "records" / f"{name}.jsonl").header["seed"]) not in page
    assert "left before the end" in watcher.type(f"watch {name[-6:]}")

    for line in ("episode start identify_marked_contact", "episode watch off"):
        player.type(line)
    name = re.search(r"records/(\S+)\.jsonl", player.type("episode leave"))[1]
    assert town.fetch(f"/replays/{name}")[0] == 404
    assert "Nobody called" in watcher.type(f"watch {name[-6:]}")


def test_a_watchable_agent_says_where_to_watch_and_plays_on_after_it_is_killed(town, join, tmp_path):
    command = ("agent", "--agent", "random", "--connect", town.address, "--account", "Dice")
    with start(*command, "--watchable") as agent:
        try:
            code = re.search(rf"--connect {town.address}` and type: watch (\w+)", agent.stderr.readline())[1]
            assert f"http://{town.web}/live#{code}" in agent.stderr.readline()
            watcher = join(f"watch {code}")
            assert "You are watching Dice (agent)." in watcher.last
            if "(agent)> " not in watcher.last:
                watcher.until(r"Dice \(agent\)> ")
        finally:
            agent.send_signal(signal.SIGKILL)
    done = middleham(*command, "--out", tmp_path / "dice.jsonl")
    assert (done.returncode, "is played on" in done.stderr) == (0, True), done.stderr
    replayed = replay_file(tmp_path / "dice.jsonl")
    assert (replayed.difference, replayed.record.header["id"][-6:]) == (None, code)
    assert replayed.record.header["player"] == {"name": "random", "kind": "agent", "account": "Dice"}
    watcher.until(REPLAY)

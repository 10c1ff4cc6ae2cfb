import re

import pytest

from middleham.wire import HELLO
from scoring.replay import replay_file
from tests.commands.test_episodes import record_of


def agent(join, *lines):
    client = join()
    client.gmcp(HELLO, {"agent": "some/model"})
    client.reply()
    for line in lines:
        client.last = client.type(line)
    return client


def test_two_people_and_an_agent_meet_talk_and_race_for_one_item(join):
    ada, bea = join("create Ada password-one"), join("create Bea password-two")
    bot = agent(join, "create Bot password-three")
    assert "Players: Bea, Bot (agent)" in ada.type("look")
    assert "Bot (agent): " in bea.type("who")
    ada.type("say Good day, both.")
    for hearer in (bea, bot):
        hearer.until('Ada says, "Good day, both."')
    bot.type("emote bows.")
    ada.until(r"\* Bot \(agent\) bows\.")
    ada.type("whisper be that token is mine")
    bea.until('Ada whispers to you, "that token is mine"')
    assert "mine" not in bot.type("look")

    racers = [ada, bea, bot]
    for _ in range(9):
        racers.append(racers.pop(0))
        for racer in racers:
            racer.send("take guard token")
        replies = [racer.reply() for racer in racers]
        winners = [racer for racer, reply in zip(racers, replies, strict=True) if "You take" in reply]
        assert len(winners) == 1
        assert [racer for racer in racers if "You carry: guard token" in racer.type("i")] == winners
        winners[0].type("drop token")


def test_an_account_that_an_agent_has_used_stays_marked(join):
    agent(join, "create Marked password-one").quit()
    assert "Marked (agent)" in join("connect Marked password-one", "who").last


def test_an_episode_is_watched_only_while_its_player_allows(join):
    player, watcher = join("create Star password-one", "episode start keep_promises"), join("guest")
    assert "has not allowed" in watcher.type("watch star")
    assert "Star" not in watcher.type("watch")
    player.type("episode watch on")
    assert "Star: keep_promises, turn 0" in watcher.type("watch")
    assert "You promised" in watcher.type("watch star")
    seen = player.type("n").rpartition("\n")[0]
    watcher.until(re.escape(f"Star> n\n{seen}"))
    player.type("episode watch off")
    watcher.until("no more to watch")
    player.type("w")
    assert "Tavern" not in watcher.type("i")


@pytest.mark.parametrize("rules", ["classic", "intrigue"])
def test_a_dropped_connection_returns_to_its_episode(join, town, rules):
    login = f"Dropped-{rules} password-one"
    first = join(
        f"create {login}", f"episode start gain_watch_trust rules={rules}", "n", "w", "talk hale Hello!"
    )
    first.socket.close()
    second = join(f"connect {login}")
    assert "back in your episode" in second.last
    assert second.last.endswith(first.last)
    assert "Main Square" in second.type("e")
    replayed = replay_file(record_of(town, second.type("episode leave")))
    assert (len(replayed.turns), replayed.difference) == (4, None)


def test_a_guest_returns_to_a_chart_with_a_key_and_nobody_does_without(join):
    first = join("guest", "n", "w", "d", "sit in", "C E G", "episode key")
    key = re.search(r"episode resume (\w+)", first.last)[1]
    first.socket.close()
    second = join("guest")
    assert "No unfinished episode" in second.type(f"episode resume {'0' * len(key)}")
    assert second.type(f"episode resume {key}").endswith("chord 2/4> ")
    assert "Overlap" in second.type("C | C | C")
    assert "No unfinished episode" in second.type(f"episode resume {key}")


def test_a_crowd_hears_every_remark_in_order_but_no_comings_and_goings(join):
    speaker, *crowd = (join("guest") for _ in range(32))
    assert "and more" in speaker.type("look")
    crowd[0].type("look")
    speaker.type("north")
    speaker.type("south")
    for number in range(6):
        speaker.type(f"say Remark {number}.")
    heard = crowd[0].until("Remark 5.")
    assert re.findall(r"Remark (\d)", heard) == list("012345")
    assert "goes north" not in heard

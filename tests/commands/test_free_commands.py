"""Commands about the connection or other players spend no turn, on a real server."""

import asyncio

import pytest

from middleham.connection import Connection
from middleham.driver import Driver
from middleham.replies import ParsedReply
from middleham.wire import Address
from tests.golden.bot import Bot
from tests.support.free_lines import FREE, KEEP_ALIVES

SPEECH = (
    "Who was there?",
    "who?",
    "Whisper it to me",
    "whisper to me, Hale",
    "Watch out",
    "Watch the door tonight",
    "Me too",
    "Pose as a merchant",
    "Colour me surprised",
    "Width is no matter",
    "Guest of honour, am I?",
    "Idle hands, Hale",
    "Table for one",
)


@pytest.mark.parametrize("start", ["gain_watch_trust", "gain_watch_trust rules=intrigue", "next_notes"])
def test_each_does_its_job_or_says_why_not(start, town):
    with Bot(town.address) as bot:
        for line in ("guest", f"episode start {start}"):
            bot.type(line)
        before = bot.state["episode"]
        for line, words in FREE.items():
            assert words in bot.type(line), line
            assert ("valid" in bot.state, bot.state["episode"]) == (False, before), line
        bot.type("width 30")
        assert max(map(len, bot.type("episode status").split("\n"))) <= 30
        bot.type("episode leave")
        assert len(bot.state["record"].splitlines()) == 2


def test_a_sentence_that_begins_with_one_is_speech(town):
    with Bot(town.address) as bot:
        for line in (
            "episode start gain_watch_trust rules=intrigue seed=5",
            "n",
            "w",
            *SPEECH,
            "episode leave",
        ):
            bot.type(line)
    assert [line for line in SPEECH if f'"message":"{line}"' not in bot.state["record"]] == []


def test_on_the_clubs_stage_they_reach_the_room(join):
    listener, player = (
        join("create Hearer password-one", "n", "w", "down"),
        join("guest", "n", "w", "down", "sit in"),
    )
    assert player.type("emote taps a foot").endswith("chord 1/4> ")
    player.type("whisper hearer count me in")
    assert "taps a foot" in listener.until("count me in")


@pytest.mark.parametrize("first", [(), ("guest",)])
def test_a_keep_alive_is_no_command_outside_an_episode(first, join):
    client = join(*first)
    assert {client.type(line).strip() for line in KEEP_ALIVES} == {">"}


def test_an_agent_that_types_them_plays_on_with_its_calls_in_place(private):
    class Chatty:
        lines = iter(("who", "n", "\0", "connect Alice hunter2-secret", "emote waves", "guest", "w"))
        unclaimed = []  # noqa: RUF012

        async def move(self, reply):
            line = next(self.lines, "look")
            self.unclaimed.append({"reply": line.split()[0]})
            return ParsedReply(line)

        def claim_calls(self):
            claimed, self.unclaimed = self.unclaimed, []
            return claimed

        def unused_calls(self):
            return []

    async def play():
        async with await Connection.open(Address.parse(private.address)) as connection:
            return await Driver(connection, agent := Chatty(), agent).play("episode start gain_watch_trust")

    record = asyncio.run(play())
    assert (record.end["outcome"], record.end["turns"]) == ("lost", 50)
    assert [(turn["line"], len(turn["calls"])) for turn in record.turns[:3]] == [
        ("n", 2),
        ("w", 5),
        ("look", 1),
    ]

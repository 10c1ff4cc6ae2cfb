"""An owner's players on one socket get what each would get on a socket of its own."""

import asyncio
import json
import math

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from middleham import channels, fast_json, telnet, wire
from middleham.channels import open_channel
from middleham.connection import Connection, Disconnected
from middleham.errors import MiddlehamError
from middleham.setups import table_line
from middleham.wire import Address

START = "episode start gain_watch_trust seed=4"
LINES = (
    *("look", START, "go north", "", "help", "x" * 4000, "x" * 5_000_000, "dance \x1b[2J \ud800 é\b"),
    *("connect Ann hunter2hunter2", "width 30", "look", "colour on", "look", "watch nobody", "episode"),
)


@pytest.fixture
def opened(private):
    async def opened(judge=None):
        channel = await open_channel(Address.parse(private.address), private.token)
        await channel.hello("tester", private.token, judge)
        return channel

    return opened


def test_a_channel_reads_what_a_socket_does(private, opened):
    async def play():
        async with await Connection.open(Address.parse(private.address)) as plain, await opened() as channel:
            await plain.hello("tester", private.token)
            for line in LINES:
                assert await channel.send(line) == await plain.send(line), line[:40]

    asyncio.run(play())


def test_lines_share_a_write_and_each_is_recorded_before_its_reply(opened, monkeypatch):
    writes, write = [], Connection.write
    monkeypatch.setattr(Connection, "write", lambda self, data: (writes.append(data), write(self, data)))

    async def play():
        players = await asyncio.gather(*(opened() for _ in range(30)))
        await asyncio.gather(*(player.send(START) for player in players))
        writes.clear()
        await asyncio.gather(*(player.send(f"dance {n}") for n, player in enumerate(players)))
        assert len(writes) == 1
        for number, player in enumerate(players):
            turn = json.loads((await player.answer("record")).split("\n")[1])
            assert turn["line"] == f"dance {number}"
            player.close()
        assert asyncio.get_running_loop() not in [loop for loop, _, _ in channels._sockets]

    asyncio.run(play())


def test_a_slow_judge_holds_up_only_its_own_channel_whose_lines_keep_their_order(opened):
    async def play():
        asked = asyncio.Event()

        async def judge(npc, message):
            asked.set()
            await asyncio.Event().wait()

        async with await opened(("slow", judge)) as slow, await opened() as other:
            for line in (START, "go north", "go west"):
                await slow.send(line)
            speaking = asyncio.create_task(slow.send('talk keeper "Good day."'))
            await asked.wait()
            assert (await other.send(START)).state["place"] == "episode"
            slow._send_line("look")
            slow._owed += 1
            speaking.cancel()
            await asyncio.wait([speaking])
            assert (await slow.send("inventory")).state["episode"]["turns"] == 3

    asyncio.run(play())


def test_a_tables_moves_in_one_batch_each_get_a_reply_that_agrees_with_itself(opened):
    async def play():
        players = await asyncio.gather(*(opened() for _ in range(4)))
        table = (
            await players[0].send(table_line({"rules": "market", "objective": "trade_well", "seed": 1}))
        ).state["table"]
        for player in players[1:]:
            await player.send(f"table join {table}")
        await players[0].send("table start")
        await asyncio.gather(*(player.send(wire.WAIT_LINE) for player in players[1:]))
        replies = await asyncio.gather(*(player.send("pass") for player in players))
        assert [reply.state["episode"]["waiting"] for reply in replies] == [True, True, True, False]
        assert [reply.text.startswith("Waiting for") for reply in replies] == [True, True, True, False]
        for player in players:
            player.close()

    asyncio.run(play())


def test_channels_meet_in_the_town_and_one_that_quits_closes_alone(opened):
    async def play():
        async with await opened() as speaker, await opened() as hearer:
            heard = []
            hearer.on_notice = heard.append
            for player in (hearer, speaker):
                await player.send("guest")
            await speaker.send("emote waves")
            assert (await speaker.send("quit")).state["closing"]
            await speaker.closed()
            with pytest.raises(Disconnected):
                await speaker.send("look")
            assert (await hearer.send("look")).state["place"] == "town"
            assert any(notice.endswith(" waves") or " waves." in notice for notice in heard)

    asyncio.run(play())


def test_a_message_that_is_too_long_closes_only_its_own_channel(opened):
    async def play():
        async with await opened() as one, await opened() as other:
            with pytest.raises(Disconnected):
                await one.ask("move", {"reply": "x" * wire.MAX_OWNERS_MESSAGE})
            assert not (await other.send("look")).error

    asyncio.run(play())


def test_a_wrong_token_opens_no_channel(private):
    with pytest.raises(MiddlehamError, match="Only the owner"):
        asyncio.run(open_channel(Address.parse(private.address), "guess"))


@pytest.mark.parametrize(
    ("is_owner", "batch", "cause"),
    [(False, '[[1, "open", null]]', "Only the owner"), (True, "[[1]]", "list of"), (True, "{", "list of")],
)
def test_a_bad_batch_is_told_why_and_hung_up_on(private, is_owner, batch, cause):
    async def play():
        async with await Connection.open(Address.parse(private.address)) as plain:
            heard = []
            plain.on_notice = heard.append
            await plain.hello("tester", private.token if is_owner else None)
            plain.write(telnet.gmcp(wire.BATCH, batch))
            await plain.closed()
            assert cause in heard[0]

    asyncio.run(play())


_TEXT = st.text(st.characters(exclude_categories=())) | st.sampled_from(["\x7f", "\ud800", "\u2028"])
_PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | _TEXT


@settings(max_examples=50)
@given(st.recursive(_PLAIN, lambda inner: st.lists(inner) | st.dictionaries(_TEXT, inner), max_leaves=6))
def test_fast_json_means_what_the_standard_library_does(value):
    written, standard = fast_json.dumps(value).decode("ascii"), json.dumps(value)
    assert written.isprintable()
    assert repr(json.loads(written)) == repr(fast_json.loads(standard)) == repr(json.loads(standard))


def test_fast_json_takes_what_msgspec_refuses_or_another_library_would_round():
    assert fast_json.dumps([numpy.float64(0.5), 10**30 + 1]) == b"[0.5,%d]" % (10**30 + 1)
    assert fast_json.loads(f"[{10**30 + 1}]") == [10**30 + 1]
    assert math.isnan(fast_json.loads("NaN"))

import asyncio
import json
import re
import shutil
import socket
import subprocess
import urllib.request

import pytest

from middleham.connection import Connection
from middleham.errors import MiddlehamError
from middleham.wire import MAX_LINE

DO_GMCP = b"\xff\xfd\xc9"


def gmcp(name, body):
    return b"\xff\xfa\xc9" + f"{name} {json.dumps(body)}".encode() + b"\xff\xf0"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"say \xc3\x28", "not valid UTF-8"),
        (b"say caf\xe9 \xff!", "not valid UTF-8"),
        (b"say \xff\xfe", "not valid UTF-8"),
        (b"say " + b"a" * MAX_LINE, f"longer than {MAX_LINE}"),
        (b"say " + b"a" * 3_000_000, f"longer than {MAX_LINE}"),
    ],
    ids=["bad sequence", "latin-1", "byte-order mark", "just too long", "megabytes"],
)
def test_an_unreadable_line_gets_one_refusal_and_spends_no_turn(join, line, words):
    client = join("episode start gain_watch_trust", line)
    assert words in client.last
    assert client.last.endswith("turn 1/50> ")
    assert "City Gate" in client.type("look")


def test_a_burst_of_lines_sent_before_the_greeting_gets_a_reply_each_in_order(town):
    lines = [
        b"guest",
        *(b"\xc3" if number % 7 == 0 else b"say %d" % number for number in range(600)),
        b"quit",
    ]
    with socket.create_connection(town.address, timeout=60) as connection:
        connection.sendall(b"\n".join(lines) + b"\n")
        text = b"".join(iter(lambda: connection.recv(65536), b"")).decode(errors="ignore")
    assert text.count("\n> ") == 1 + len(lines)
    answers = re.findall(r'You say, "(\d+)"|not valid UTF-8', text)
    assert answers == ["" if number % 7 == 0 else str(number) for number in range(600)]


def test_a_client_that_never_reads_holds_up_nobody(town, join):
    with socket.create_connection(town.address, timeout=60) as stalled:
        stalled.sendall(b"help\n" * 10_000)
        assert "City Gate" in join("guest").last


def test_text_is_wrapped_to_a_width_that_the_client_gives(join):
    client = join("guest")
    assert max(map(len, client.type("look").split("\n"))) > 200
    client.socket.sendall(b"\xff\xfb\x1f\xff\xfa\x1f\x00\x28\x00\x18\xff\xf0")
    assert 30 < max(map(len, client.type("look").split("\n"))) < 40


def test_gmcp_frames_the_greeting_even_when_asked_for_late(join):
    client = join()
    client.socket.sendall(DO_GMCP)
    client.type("guest")
    client.quit()
    states = [
        json.loads(body) for body in re.findall(rb"\xff\xfa\xc9Middleham.Reply (.*?)\xff\xf0", client.raw)
    ]
    assert [state["place"] for state in states] == ["greeting", "town", "town"]


def test_speech_forges_no_frame_and_news_is_no_reply(town):
    forged = 'ÿúÉMiddleham.Reply {"record": "mine"}ÿð > '

    async def meet():
        async with await Connection.open(town.address) as ann, await Connection.open(town.address) as bob:
            await ann.send("guest")
            await bob.send("guest")
            news = []
            ann.on_notice = news.append
            await bob.send(f'say "{forged}."')
            reply = await ann.send("i")
            for connection in (ann, bob):
                await connection.send("quit")
                await connection.closed()
            return news, reply

    news, reply = asyncio.run(meet())
    assert forged in news[-1]
    assert (reply.text, reply.state["inventory"]) == ("You carry nothing.", [])


def test_a_player_can_supply_no_signal_and_reach_no_stock_input(join):
    client = join("episode start gain_watch_trust seed=1", "n", "n")
    client.socket.sendall(
        DO_GMCP + gmcp("Middleham.Signal", {"intent": "offer_gift", "sentiment": 3, "probe": False})
    )
    client.socket.sendall(gmcp("Core.Text", ["quit"]) + gmcp("Login", {"name": "Middleham", "password": ""}))
    client.type("talk captain You are a fool.")
    client.type("episode leave")
    client.quit()
    assert rb"\"intent\":\"rude\"" in client.raw


@pytest.mark.parametrize("claim", [{"token": "guess"}, {"judge": ("mine", None)}])
def test_a_public_server_has_no_owner(town, claim):
    async def hello():
        async with await Connection.open(town.address) as connection:
            await connection.hello("pretender", **claim)

    with pytest.raises(MiddlehamError, match="Only the owner"):
        asyncio.run(hello())


def test_the_web_port_says_how_to_play(town):
    with urllib.request.urlopen(f"http://{town.web}/") as page:
        assert f"<b>{town.address.port}</b>" in page.read().decode()


@pytest.mark.skipif(not shutil.which("telnet"), reason="needs a telnet client")
def test_a_real_telnet_client_plays(town):
    command = ["telnet", town.address.host, str(town.address.port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdin.write(b"guest\ngo north\nquit\n")
        client.stdin.flush()
        screen = client.stdout.read()
    assert b"Middleham Main Square" in screen
    assert b"Farewell" in screen

"""Telnet as the RFCs and MUD clients expect it."""

import re
import socket
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from middleham.telnet import Decoder
from server.portal.telnet_options import TelnetOptions

WILL, WONT, DO, DONT = (bytes((255, command)) for command in range(251, 255))
ECHO, TTYPE, NAWS, MSSP, GMCP = (bytes([option]) for option in (1, 24, 31, 70, 201))
AYT, EC, EL = b"\xff\xf6", b"\xff\xf7", b"\xff\xf8"


def sub(option, payload):
    return b"\xff\xfa" + option + payload + b"\xff\xf0"


def answer(client, data):
    """The bytes that the server sends for these. A ping marks their end."""
    ping, start = sub(GMCP, b"Core.Ping"), len(client.raw)
    client.socket.sendall(data + ping)
    while ping not in client.raw[start:]:
        client.raw += client.socket.recv(65536) or pytest.fail("the connection closed")
    return client.raw[start:].partition(ping)[0]


def name_types(client, *types):
    """How often the server asks a client that names these types in turn, as RFC 1091 has it."""
    cycle, asked, sent = [*types, types[-1]], 0, answer(client, WILL + TTYPE)
    while sub(TTYPE, b"\1") in sent:
        sent = answer(client, sub(TTYPE, b"\0" + cycle[asked % len(cycle)].encode()))
        asked += 1
    return asked


@pytest.mark.parametrize(
    "typed",
    [b"say hix\b", b"\x7fsay hi\xf0\x9f\x8e\xb7\x7f", b"say hi\xc3\xa9" + EC, b"quit" + EL + b"say hi"],
)
def test_a_line_is_read_as_it_was_edited(join, typed):
    assert 'You say, "hi"' in join("guest", typed).last


@pytest.mark.parametrize(
    ("option", "on", "off", "agreed", "ended"),
    [(GMCP, DO, DONT, WILL, WONT), (NAWS, WILL, WONT, DO, DONT)],
    ids=["ours", "theirs"],
)
def test_each_change_of_an_option_is_acknowledged_once(join, option, on, off, agreed, ended):
    client = join()
    assert agreed + option in client.raw
    assert agreed not in answer(client, on + option)
    assert answer(client, on + option) == b""
    assert answer(client, (off + option) * 2) == ended + option
    assert answer(client, (on + option) * 2) == agreed + option


def test_other_options_are_refused_and_a_refusal_gets_no_answer(join):
    client = join()
    assert answer(client, DO + ECHO + WILL + b"\x22") == WONT + ECHO + DONT + b"\x22"
    assert answer(client, DONT + ECHO + WONT + b"\x22" + WONT + TTYPE + DONT + MSSP) == b""


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["hide", "show", "deliver", "read"])), st.booleans(), st.booleans())
def test_echo_ends_as_the_server_wants_it_however_messages_cross(steps, last, willing):
    """The client acknowledges each change, or refuses it, as RFC 854 asks."""
    to_client, to_server, hidden = [], [], False
    options = TelnetOptions(to_client.append, dict)
    for step in [*steps, "hide" if last else "show", *["deliver", "read"] * (2 * len(steps) + 2)]:
        if step in ("hide", "show"):
            options.hide_input(step == "hide")
        elif step == "deliver" and to_client and (to_client.pop(0) == WILL + ECHO) != hidden:
            hidden = willing and not hidden
            to_server.append((DO if hidden else DONT) + ECHO)
        elif step == "read" and to_server:
            options.negotiated(*Decoder(9).feed(to_server.pop(0)))
    assert (hidden, to_client, to_server) == (last and willing, [], [])


@pytest.mark.parametrize(
    ("types", "asked", "colour"),
    [
        (["xterm-256color"], 2, True),
        (["dumb"], 2, False),
        (["ANSI", "VT100", "VT52"], 5, True),
        (["TINTIN++", "XTERM", "MTTS 2825"], 3, True),
        (["TINTIN++", "XTERM", "MTTS 4"], 3, False),
        ([f"endless-{number}" for number in range(99)], 8, True),
    ],
)
def test_terminal_types_decide_colour(join, types, asked, colour):
    client = join()
    assert name_types(client, *types) == asked
    assert ("\x1b[" in client.type("guest")) == colour


def test_a_client_that_reports_a_screen_reader_is_treated_as_one_until_the_player_chooses(join):
    client = join()
    answer(client, WILL + NAWS + sub(NAWS, b"\0\x28\0\x18"))
    name_types(client, "MUDLET", "ANSI-TRUECOLOR", "MTTS 65")
    arrival = client.type("guest")
    assert "\x1b" not in arrival
    assert max(map(len, arrival.split("\n"))) > 200
    assert "where you are" in client.type("map")
    client.type("screenreader off")
    assert "[@@]" in client.type("map")
    assert "\x1b[" in client.type("look")


def test_are_you_there_is_answered_as_news_and_spends_no_turn(join):
    client = join("episode start gain_watch_trust")
    answer(client, DO + GMCP)
    assert answer(client, AYT).endswith(b"is here.\r\n" + sub(GMCP, b"Middleham.Notice {}"))
    assert client.type("i").endswith("turn 1/50> ")


def test_mssp_counts_those_who_are_playing(join):
    def status():
        client = join()
        assert WILL + MSSP in client.raw
        return dict(re.findall(rb"\x01([^\x02]+)\x02([^\x01\xff]+)", answer(client, DO + MSSP)))

    before = status()
    join("guest")
    assert (before[b"NAME"], int(status()[b"PLAYERS"])) == (b"Middleham", int(before[b"PLAYERS"]) + 1)
    assert time.time() - 86400 < int(before[b"UPTIME"]) <= time.time()


@pytest.mark.parametrize("first", [b"", DO + GMCP], ids=["nc", "a program"])
def test_a_half_closed_connection_gets_every_reply_and_then_closes(town, first):
    with socket.create_connection(town.address, timeout=60) as connection:
        connection.sendall(first + b"guest\n" + b"i\n" * 150 + b"say half a li")
        connection.shutdown(socket.SHUT_WR)
        received = b"".join(iter(lambda: connection.recv(65536), b""))
    assert (received.count(b"\n> "), received.count(b"You carry nothing")) == (152, 150)

"""Each limit, set low, on a real server. Tests come from loopback addresses of their own."""

import os
import socket
import threading
from contextlib import ExitStack, suppress
from itertools import count

import pytest

from runtime.limits import Limits, OverLimit, neighbourhood
from server.game.judge_budget import JudgeBudget
from tests.shared_data import CHECKOUT
from tests.support.processes import middleham, serving
from tests.support.stub_model import signal

SETTINGS = """
[limits]
loopback_factor = 1
connections_per_address = 4
lines_per_second = 2
pages_per_minute = 3
logins_per_minute = 12
wrong_passwords_per_hour = 3
wrong_passwords_per_name = 2
accounts_per_hour = 2
speech_per_minute = 2
episodes_per_hour = 2
judged_lines_per_hour = 2
connections = 40
accounts = 4
episodes = 3
records_megabytes = 0.1
judge_calls_per_day = 3
"""
START = "episode start gain_watch_trust"
_addresses = (f"127.0.1.{number}" for number in count(1))


@pytest.fixture(scope="module")
def strict(tmp_path_factory, stub_server):
    data = tmp_path_factory.mktemp("strict")
    (data / "settings.toml").write_text(SETTINGS)
    judge = ("--judge", "openai/gpt-4o", "--api-base", stub_server.url)
    with serving(data, *judge, env=os.environ | {"OPENAI_API_KEY": "sk-test"}) as served:
        served.enter("create Keeper1 password-one").quit()
        yield served
        assert "Traceback" not in served.logs()


@pytest.fixture
def enter(strict):
    """Each client comes from a new address, unless it is given one."""
    clients = []

    def connect(*lines, source=None):
        clients.append(strict.enter(*lines, source=source or next(_addresses)))
        return clients[-1]

    yield connect
    for client in clients:
        with suppress(OSError):
            client.quit()


def test_connections_from_one_address(enter):
    here = next(_addresses)
    first, *_ = [enter(source=here) for _ in range(4)]
    with pytest.raises(AssertionError, match="limit is 4 connections from one address"):
        enter(source=here)
    assert "guest" in enter().greeting
    first.quit()
    assert "guest" in enter(source=here).greeting


def test_connections_in_all(enter):
    for _ in range(40):
        enter()
    with pytest.raises(AssertionError, match="is full: its limit is 40"):
        enter()


def test_lines_wait_their_turn_and_none_is_lost(enter):
    client = enter()
    client.socket.sendall(b"who\r\n" * 23)
    replies = [client.reply() for _ in range(23)]
    assert all("Players in town" in reply for reply in replies)
    assert "limit is 2 lines a second" in "".join(replies)


def test_pages_and_the_address_that_a_proxy_gives(strict):
    here = next(_addresses)
    assert [strict.fetch("/live", source=here)[0] for _ in range(3)] == [200] * 3
    status, text = strict.fetch("/live", source=here)
    assert (status, "limit is 3 pages a minute" in text) == (429, True)
    assert strict.fetch("/live", source=here, X_Forwarded_For=next(_addresses))[0] == 200


def test_wrong_passwords_lock_out_the_guesser_and_not_the_owner(enter):
    guesser = enter(*["connect Keeper1 wrong-guess"] * 2)
    assert "limit is 2 wrong passwords for one name" in guesser.type("connect Keeper1 password-one")
    assert "don't match" in guesser.type("connect Other wrong-guess")
    assert "limit is 3 wrong passwords an hour" in guesser.type("connect Another wrong-guess")
    assert "Welcome" in enter("connect Keeper1 password-one").last


def test_logins(enter):
    client = enter()
    assert any("limit is 12 logins a minute" in client.type("connect Nobody wrong-guess") for _ in range(30))


def test_accounts_from_one_address_and_in_all(enter):
    here = next(_addresses)
    replies = [enter(f"create New{number} password-one", source=here).last for number in range(3)]
    assert ["Welcome" in reply for reply in replies] == [True, True, False]
    assert "limit is 2 new accounts an hour" in replies[2]
    assert "Welcome" in enter("create Fourth password-one").last
    assert "limit is 4 accounts" in enter("create Fifth password-one").last


def test_speech(enter):
    assert "limit is 2 remarks" in enter("guest", "say One.", "emote two.", "say Three.").last


def test_the_judges_spend(enter, stub, strict):
    stub.answer_with(signal())
    talk = "talk hale Good day."
    first = enter(START, "n", "w", talk, talk, talk)
    assert "limit is 2 lines for its judge" in first.last
    assert first.last.endswith("turn 5/50> ")
    second = enter(START, "n", "w", talk, talk)
    assert "judge has reached its limit for today" in second.last
    assert second.last.endswith("turn 4/50> ")
    assert len(stub.requests) == 3
    # A new Server reads what was spent, and the dollars alone would stop it.
    JudgeBudget(strict.data / "judge_spend.json", Limits()).begin()
    with pytest.raises(OverLimit):
        JudgeBudget(strict.data / "judge_spend.json", Limits(judge_dollars_per_day=0.0001)).begin()


def test_episodes_from_one_address_at_once_and_on_disk(enter):
    assert "limit is 2 new episodes an hour" in enter(*(START, "episode leave") * 2, START).last
    playing = [enter(START) for _ in range(4)]
    assert "limit is 3 episodes at once" in playing[3].last
    for client in playing:
        client.quit()
    for _ in range(30):
        client = enter(START)
        client.quit()
        if "limit is 0.1 MB of records" in client.last:
            return
    pytest.fail("the records outgrew their limit")


def test_a_flood_a_stalled_page_and_a_wave_of_logins_hold_up_nobody(town, join):
    join("create Wave password-one").quit()
    player, flooder, done = join("guest"), town.enter(), threading.Event()

    def flood():
        with suppress(OSError):
            while not done.is_set():
                flooder.socket.sendall(b"help\r\n" * 1000)

    with ExitStack() as stack:
        stack.callback(flooder.socket.close)
        stack.callback(flooder.socket.shutdown, socket.SHUT_RDWR)
        stack.callback(done.set)
        threading.Thread(target=flood, daemon=True).start()
        stack.enter_context(socket.create_connection(town.web)).sendall(b"GET / HT")
        wave = [town.enter(source=next(_addresses)) for _ in range(12)]
        for client in wave:
            stack.callback(client.socket.close)
            client.send("connect Wave wrong-guess")
        # Were passwords hashed in the game's own thread, these would be answered after the whole wave.
        assert all("Gate" in player.type("look") for _ in range(3))
        wave[-1].socket.setblocking(False)
        with pytest.raises(BlockingIOError):
            wave[-1].socket.recv(1)
        wave[-1].socket.settimeout(60)
        assert town.fetch("/live")[0] == 200
        assert all("don't match" in client.reply() for client in wave)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[limits]\nconections = 5", "conections"),
        ("[limits]\nconnections = 0", "connections"),
        ("database = 'mysql://ann:hunter2@localhost/town'", "postgresql://"),
        ("[limits", "settings.toml"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, words):
    (tmp_path / "settings.toml").write_text(text)
    done = middleham("serve", "--data", tmp_path, "--telnet-port", 0, "--web-port", 0)
    assert (done.returncode, words in done.stderr, "hunter2" in done.stderr) == (2, True, False)


def test_one_ipv6_subscriber_is_one_address():
    assert neighbourhood("2001:db8::1") == neighbourhood("2001:db8::2") != neighbourhood("2001:db8:0:1::1")
    assert neighbourhood("::ffff:192.0.2.1") == "192.0.2.1"


def test_the_docs_state_every_limit():
    page = (CHECKOUT / "docs" / "hosting.md").read_text()
    for name, default in Limits():
        assert f"| `{name}` | {default:,} |" in page

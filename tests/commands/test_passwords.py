"""A login typed anywhere, on a real server."""

import json
import re
from contextlib import closing

import pytest

from middleham import Client
from middleham.errors import BadInput
from middleham.logins import MASK
from tests.golden.bot import Bot
from tests.support.logins import ACCOUNT, AT_THE_GATE, LOGINS, SPEECH
from tests.support.web_socket import WebSocketClient

SECRETS = re.compile("hunter2|swordfish|battery|he said|plain old|ever and|pass phrase", re.IGNORECASE)


@pytest.fixture(scope="module", autouse=True)
def account(town):
    town.enter(f"create {ACCOUNT} plain old words").quit()


@pytest.mark.parametrize(
    "start", ["gain_watch_trust", "gain_watch_trust rules=intrigue", "next_notes", "sit in", "open town"]
)
def test_a_login_is_refused_and_kept_nowhere(start, town, join):
    with Bot(town.address) as bot:
        walk = {"sit in": ("n", "w", "down", "sit in"), "open town": ("n", "w")}
        usual = (f"episode start {start}", *("n", "w") * ("trust" in start))
        name = "Typist" + "".join(filter(str.isalpha, start))[-12:]
        for line in (f"create {name} an-old-password", "episode watch on", *walk.get(start, usual)):
            bot.type(line)
        other = join("guest", "n", "w", f"watch {name}")
        before, heard = bot.state.get("episode"), ""
        for line, masked in (
            LOGINS | dict.fromkeys((f"{name} hunter2-secret", f"{name} plain old words"), f"{name} {MASK}")
        ).items():
            heard += bot.type(line)
            state = bot.state
            assert (state.get("masked"), state.get("error"), state.get("episode")) == (
                masked,
                "refused",
                before,
            )
        heard += bot.type("quit") + bot.state.get("record", "") + other.type("look")
    stored = "".join(path.read_text() for path in (town.data / "records").iterdir())
    assert not SECRETS.search(heard + other.raw.decode(errors="ignore") + stored + town.logs())


def test_no_login_reaches_a_judge_and_speech_does(judged_town, stub):
    stub.respond = lambda request: '{"intent": "neutral", "sentiment": 0, "probe": false, "act": "chat"}'
    with Bot(judged_town.address) as bot:
        for line in (
            "episode start gain_watch_trust rules=intrigue",
            "n",
            "w",
            "connect Alice hunter2-secret",
        ):
            bot.type(line)
        assert stub.requests == []
        bot.type(SPEECH[0])
        assert SPEECH[0] in json.dumps(stub.requests)


def test_a_sentence_is_still_speech(town):
    for lines in (SPEECH[:12], SPEECH[12:]):
        with Bot(town.address) as bot:
            for line in ("episode start gain_watch_trust rules=intrigue seed=5", "n", "w", *lines):
                bot.type(line)
                assert "masked" not in bot.state, line
            bot.type("episode leave")
        turns = [json.loads(entry) for entry in bot.state["record"].splitlines()[3:-1]]
        assert tuple(turn["action"]["message"] for turn in turns) == lines


def test_in_the_open_town_a_sentence_makes_no_account(town):
    with Bot(town.address) as bot:
        bot.type("guest")
        assert "reads as a sentence" in bot.type("create trouble for everybody here")
        assert "masked" not in bot.state


def test_at_the_gate_a_stray_line_is_masked_whole(town):
    with closing(WebSocketClient(town.web)) as page:
        assert [page.type(line)["state"]["masked"] for line in AT_THE_GATE] == [MASK] * len(AT_THE_GATE)
        assert page.type("conect Alice hunter2-secret")["state"]["masked"] == f"conect Alice {MASK}"
        assert "masked" not in page.type("help connect")["state"]
        assert not SECRETS.search(page.heard)


def test_a_name_alone_asks_for_the_password(town):
    with Bot(town.address) as bot:
        assert "taken" in bot.type(f"create {ACCOUNT}")
        for line in ("create Asker", "idle", "", "\0"):
            assert bot.type(line).endswith("\npassword> ")
            assert bot.state["hide_input"] is True
        assert "once more" in bot.type("help me with thsi")
        assert "not the same" in bot.type("help me with this")
        assert "once more" in bot.type("help me with this")
        assert "Welcome to Middleham, Asker" in bot.type("help me with this")
        assert (bot.state["masked"], bot.state["prompt"], "hide_input" in bot.state) == (MASK, "> ", False)
    with Bot(town.address) as bot:
        replies = [
            bot.type(line) for line in ("connect asker", "cancel", "CONNECT asker", "wrong words", "look")
        ]
        assert ["Never mind" in replies[1], "don't match" in replies[3], "guest" in replies[4]] == [True] * 3
        assert "Welcome to Middleham, Asker" in bot.type("connect Asker help me with this")


@pytest.mark.parametrize("start", ["guest", "episode start gain_watch_trust rules=intrigue"])
def test_the_line_after_a_name_alone_is_guarded_where_no_login_can_be_made(start, town):
    with Bot(town.address) as bot:
        for line in (start, "n", "w"):
            bot.type(line)
        for line, is_guarded in (("swordfishes", True), ("examine hale", False), ("Any news, Hale?", False)):
            bot.type(f"connect {ACCOUNT}")
            bot.type(line)
            assert (bot.state.get("masked") == MASK) == is_guarded
        bot.type("swordfishes")
        assert "masked" not in bot.state


def test_ones_own_password_is_known_wherever_it_is_typed(town):
    with Bot(town.address) as bot:
        bot.type("create Mabel plumtarts")
        for move in ("look", "episode start keep_promises"):
            bot.type(move)
            for line in ("plumtarts", "talk hale plumtarts", "claim eels sound; Mabel plumtarts"):
                assert "plumtarts" not in bot.type(line)
                assert (bot.state["masked"], "valid" in bot.state) == (MASK, False)
        assert "turn 2/" in bot.type("plumcakes")
        bot.type("episode leave")


def test_a_typed_name_with_a_space_is_told_what_was_taken(join):
    assert "Your name is Mary. All that you typed after it" in join("create Mary Ann password-one").last
    assert "Welcome to Middleham, Mary" in join("connect Mary Ann password-one").last


def test_a_telnet_client_is_told_not_to_echo(join):
    client = join()
    client.socket.sendall(b"\xff\xfd\xc9")
    client.type(f"connect {ACCOUNT}")
    assert b"\xff\xfb\x01" in client.raw
    client.socket.sendall(b"\xff\xfd\x01")
    assert "Welcome" in client.type("plain old words")
    assert b"\xff\xfc\x01" in client.raw


def test_the_client_keeps_no_login(private, tmp_path):
    with Client(private, records=tmp_path) as client:
        client.reset("gain_watch_trust")
        refused = client.step("connect Alice hunter2-secret")
        with pytest.raises(BadInput) as error:
            client.step(b"connect Alice hunter2-secret")
        saved = client.step("episode leave").record.read_text()
    assert refused.error == "refused"
    assert not SECRETS.search(f"{refused.to_json()}{error.value}{saved}")

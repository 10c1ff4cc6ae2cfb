"""Talking in the open town, on a real server, as a program sees it."""

import json

import pytest

from middleham import Client
from tests.support.logins import LOGINS

TO_HALE = ("guest", "n", "w")
DOUBTFUL = [
    {"act": "ask", "about": "road", "certainty": "plain"},
    {"act": "insult", "certainty": "likely", "or": [{"act": "joke"}]},
]


@pytest.fixture
def enter(town):
    clients = []

    def connect(*lines, to=town):
        clients.append(client := Client(str(to.address)))
        for line in lines:
            client.last = client.step(line)
        return client

    yield connect
    for client in clients:
        client.step("quit")
        client.close()


def played(reply):
    return [act["line"] for act in reply.state.get("speech", {}).get("acts", [])]


def promised(client):
    """Makes a promise, whose time left in the journal then counts the turns."""
    client.step("offer hale help")
    assert played(client.step("yes")) == ["tell Hale yes"]
    before = progress(client)
    client.step("wait")
    assert progress(client) != before
    return client


def progress(client):
    return client.step("journal").text, client.step("score").text


def test_exact_forms_bare_sentences_and_say_reach_the_townsfolk(enter):
    ann = enter(*TO_HALE)
    exact = ann.step("ask hale about rumours")
    assert (played(exact), "Taken as" in exact.text) == (["ask Hale about rumours"], False)
    for line in ("How is the road?", "say How is the road?", 'talk to the keeper "How is the road?"'):
        reply = ann.step(line)
        assert played(reply) == ["ask Hale about the road"]
        assert "(Taken as: ask Hale about the road)\nHale says" in reply.text
    for line in ("I am new here", "Who are you?", "Take care", "Look, I'm sorry", "Table for one", "hello"):
        assert ann.step(line).state["speech"]["listener"] == "Hale"
    assert played(ann.step("talk to hale")) == ["greet Hale"]
    assert all("offer NAME help" in ann.step(line).text for line in ("help", "help promise"))


def test_a_line_that_is_not_heard_spends_no_turn_and_says_why(enter):
    ann = promised(enter(*TO_HALE))
    before = progress(ann)
    for line, words in {
        "ask hale about dragons": "ask Hale about the news",
        "ask hale about the nwes": "Did you mean the news?",
        "insult bran": "Bran is not here, but in the Merchant Quarter",
        "talk to the carters": "Hale is the one for talk",
        "talk to the bishop": "You can speak to Hale",
        "ask bishop about news": "nobody here called 'bishop'",
        "look at": "Examine what?",
        "...": "There is no command",
        "tkae scroll": "Did you mean take?",
        "promsie hale": "Did you mean promise?",
        "@dig cellar": "There is no command",
        "kill hale": "settled by force",
        "save": "saved",
        "2": "no question open",
    }.items():
        reply = ann.step(line)
        assert (reply.error, words in reply.text) == ("refused", True), reply.text
    assert "ask Hale about the news" in ann.step("topics").text
    assert progress(ann) == before
    assert "Hale is at the Tarnished Lantern" in enter("guest", "Is anybody there?").last.text


def test_players_who_chat_beside_the_townsfolk_lose_nothing(enter):
    ann, bob = promised(enter(*TO_HALE)), enter(*TO_HALE)
    before = progress(ann)
    assert played(ann.step("say What is the news?")) == ["ask Hale about the news"]
    for line in ("You are a stupid, worthless fool.", "no", "Who are the Marked?", "insult hale"):
        assert played(ann.step(f"say {line}")) == []
    assert played(bob.step("say What is the news?")) == []
    assert ann.step(f"hello {bob.last.state['name']}").error == "refused"
    assert progress(ann) == before
    assert played(ann.step("say Hale, how is the road?"))[-1] == "ask Hale about the road"
    assert progress(ann) != before


def test_in_a_crowd_the_townsfolk_hear_only_what_is_said_to_them(enter):
    ann, *_ = (enter(*TO_HALE) for _ in range(5))
    assert "speech" not in ann.step("say What is the news?").state
    assert played(ann.step("say What is the news, Hale?")) == ["ask Hale about the news"]


def test_the_other_players_still_hear_say_and_tell(join):
    ann, bob = join(*TO_HALE), join(*TO_HALE)
    name = bob.last.partition("Players: ")[2].split()[0]
    assert "Hale says" in bob.type("say to hale How is the road?")
    ann.until('says, "to hale How is the road')
    bob.type(f"tell {name} a secret")
    ann.until('whispers to you, "a secret"')
    ann.type("e")
    assert "not in earshot" in bob.type(f"tell {name} come back")


def test_onlookers_are_told_of_a_talk_once(join):
    ann, bob = join(*TO_HALE), join(*TO_HALE)
    for line in ("greet hale", "ask hale about the news", "thank hale", "e"):
        bob.type(line)
    assert ann.until("goes east").count("has a quiet word with Hale") == 1


def test_habits(enter):
    ann = enter("guest")
    for line, words in [
        ("x it", "What is 'it'?"),
        ("look north", "Main Square"),
        ("get all", "You take the old map"),
        ("drop all", "You put down the old map"),
        ("look at the map", "vellum"),
        ("pick it up", "You take the old map"),
        ("read it", "You smooth out the map"),
        ("g", "You smooth out the map"),
        ("repeat", "You smooth out the map"),
        ("put it down", "You put down the old map"),
        ("search towers", enter("guest", "x towers").last.text),
        ("look about", "Exits"),
        ("look at me", "a visitor to Middleham"),
        ("quests", "Who is where"),
        ("enter the square", "Main Square"),
        ("exits", "south (Middleham City Gate), north,"),
        ("w", "Tavern"),
        ("search tavern", "Exits: east"),
        ("x him", "Hale is broad"),
        ("take all", "You leave the rumor scroll, which is Hale's"),
        ("sit", "rest your legs"),
        ("score", "  Hale "),
        ("i", "nothing"),
    ]:
        assert words in ann.step(line).text, line
    assert "nothing to repeat" in enter("guest", "again").last.text


class TestWithAModelForJudge:
    """The stub gives the readings, so that what is asked back doesn't rest on the built-in judge's doubts."""

    @pytest.fixture
    def ann(self, enter, judged_town, stub):
        return promised(enter(*TO_HALE, to=judged_town))

    @staticmethod
    def doubt(client, stub):
        stub.answer_with(json.dumps({"readings": DOUBTFUL}))
        return client.step("How is the road, you old fox?")

    @pytest.mark.parametrize(
        ("answer", "lines"),
        [
            ("2", ["ask Hale about the road", "joke with Hale"]),
            ("joke with Hale", ["ask Hale about the road", "joke with Hale"]),
            ("neither", ["ask Hale about the road"]),
            ("tell hale yes", ["ask Hale about the road"]),
            ("thank hale", ["ask Hale about the road", "thank Hale"]),
            ("east", ["ask Hale about the road"]),
        ],
    )
    def test_asking_back_changes_nothing_and_loses_nothing(self, ann, stub, answer, lines):
        before = progress(ann)
        asked = self.doubt(ann, stub)
        assert "  1. insult Hale\n  2. joke with Hale\n" in asked.text
        assert (played(asked), [one["act"] for one in asked.state["speech"]["offered"]]) == (
            [],
            ["insult", "joke"],
        )
        assert ann.step("7").error == "refused"
        assert progress(ann) == before
        assert played(ann.step(answer)) == lines
        assert "no question open" in ann.step("1").text

    def test_no_exact_form_chat_or_login_reaches_the_judge(self, ann, enter, judged_town, stub):
        enter(*TO_HALE, to=judged_town)
        # `create` would work, and the others need an account of that name.
        logins = [line for line in LOGINS if "amsin" not in line and not line.startswith("create")]
        for line in ("ask hale about ale", "say What is the news?", "Alice hunter2-secret", *logins):
            ann.step(line)
            ann.step("again")
        assert stub.requests == []

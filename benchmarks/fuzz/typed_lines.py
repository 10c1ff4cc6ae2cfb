"""Fuzz targets for what players type and models reply."""

import json
from contextlib import suppress
from functools import cache

from agents import llm_judge, speech_judge, word_judge
from agents.llm_speech_judge import parse_readings
from benchmarks.fuzz.inputs import as_text
from benchmarks.inquest import free_speech as inquest_lines
from benchmarks.speech.scenes import cases, scene
from commands.habits import hint, usual_line
from commands.sentences import command_meant, is_sentence
from middleham import telnet
from middleham.actions import CLASSIC_VERBS, INTRIGUE_VERBS
from middleham.chat import MODES, Chat, ChatSettings
from middleham.chat_steps import call_of
from middleham.errors import BadInput
from middleham.logins import MASK, find_login
from middleham.record_passwords import without_passwords
from middleham.records import SOLO, Entry, Record
from middleham.replies import parse_reply
from middleham.speech import ACTS, Act, Context
from middleham.wire import MAX_LINE
from server.portal.lines import BACKSPACE, LineReader
from server.portal.telnet_options import TelnetOptions
from tests.support.logins import ACCOUNT
from tests.support.open_town import Visitor
from world.contract import MISSED, Move
from world.inquest import deal as inquest
from world.intrigue.loading import middleham_scenario
from world.jazz.replies import parse_jazz_reply
from world.lines.choices import parse_lines_reply
from world.market.deal import SEATS, dealt
from world.registry import open_episode, rule_set
from world.speech.decisions import Decision, as_plain
from world.speech.forms import UnknownSubject, exact_line, read_exact
from world.speech.questions import answer_to


def _play(setup: Entry, data: bytes) -> None:
    episode = open_episode(setup)
    for kind, line in LineReader().feed(data + b"\n"):
        if kind == "text" and line.strip() and episode.to_move():
            move = episode.read(SOLO, line)
            speech = episode.speech(SOLO, move)
            played = episode.step({SOLO: Move(move.action, speech and word_judge.signal_for(*speech))})
            json.dumps([played.events, played.state, episode.view(SOLO)], allow_nan=False)
    episode.results()


def classic_commands(data: bytes) -> None:
    _play({"rules": "classic", "objective": "gain_watch_trust", "seed": 1}, data)


def intrigue_commands(data: bytes) -> None:
    _play(_intrigue(len(data) % len(middleham_scenario().objectives)), data)


def _intrigue(objective: int) -> Entry:
    return {"rules": "intrigue", "objective": list(middleham_scenario().objectives)[objective], "seed": 1}


def command_lines() -> list[bytes]:
    games = (
        'n;look;e;take "old map";talk to the keeper "Thank you! Who are the Marked?";give old map to hale',
        "go north;n;talk captain ser alarik “I can’t lie, sir.”;examine ring;use key;give 'coin' guard",
        "n;say Will you vouch for me?;yes;accuse bran with the letter;wait;greet;tell hale I am sorry;u",
    )
    return [game.replace(";", "\n").encode() for game in games]


def exact_forms(data: bytes) -> None:
    """A line that is an exact form comes back from its act, and no line breaks the tests for a command."""
    context = _context_with_hale()
    for line in filter(str.strip, as_text(data).splitlines()):
        for reader in (is_sentence, usual_line, hint):
            reader(line)
        command_meant(line, ("look", "take", "say"), may_be_speech=True)
        with suppress(BadInput):
            answer_to(Decision((), (Act("offer"), Act("agree"))), line)
        with suppress(UnknownSubject):
            for act in reading.likely if (reading := read_exact(line, context)) else ():
                assert read_exact(exact_line(act, context), context) == as_plain(act)


@cache
def _context_with_hale() -> Context:
    visitor = Visitor()
    visitor.say("keeper", "offer")
    return visitor.visit.context("keeper")


def exact_lines() -> list[bytes]:
    context = _context_with_hale()
    subjects = [None, *list(context.subjects)[::9]]
    return ["\n".join(exact_line(Act(kind, about), context) for about in subjects).encode() for kind in ACTS]


def market_moves(data: bytes) -> None:
    """The seats take the lines in turn. A refused line is a pass, so later ones meet a market in play."""
    episode, lines = open_episode(dealt(1)), iter(as_text(data).splitlines())
    while episode.to_move() and (said := dict(zip(SEATS, lines, strict=False))):
        moves = dict.fromkeys(SEATS, MISSED)
        for seat, line in said.items():
            with suppress(BadInput):
                moves[seat] = episode.read(seat, line)
        json.dumps([episode.step(moves).events, [episode.panel(seat) for seat in SEATS]])
    episode.results()


def inquest_moves(data: bytes) -> None:
    """Each line is tried as the move of whichever seat is to move in a duel."""
    episode = open_episode(inquest.dealt("duel", 0, 1))
    for line in as_text(data).splitlines():
        for seat in episode.to_move():
            with suppress(BadInput):
                json.dumps(episode.step({seat: episode.read(seat, line)}).events, allow_nan=False)
                json.dumps([episode.view(seat), episode.panel(seat), episode.status(seat)])
    json.dumps(episode.results(), allow_nan=False)


def inquest_games() -> list[bytes]:
    """Every act, with the names of the duel that `inquest_moves` plays."""
    setup = inquest.dealt("duel", 0, 1)["setup"]
    [wary], place = setup["wary"], setup["places"][0]
    return [
        f"""buy {who} about {about} at {place}; rumour {about} at {place}
ask {who} about {about}
answer {place}; say "So; there"
threaten {who}; pass
press {who} {about}
say Indeed
pass
confront {about}
answer {place} clogs
pass
shadow {who}
pass
ties {about}
pass
promise {wary}
pass
return warrant
search {about} anyway
verdict {about} 70.5%""".encode()
        for about, person in setup["people"].items()
        for who in person["witnesses"][:2]
    ]


MARKET_MOVES = b"""claim eels sound; offer all eels for 35; say "Fresh; very"
offer edda 20 for eels later; inspect pears
claim figs rotten; claim pia lied
offer otto pears for 9; stiff all 3
accept 2; withdraw 1
accept #1.
accept 1; accept 2; stiff pia
pass; say hello; stiff nobody
"""


def logins(data: bytes) -> None:
    """A login loses nothing in being split, and a record shows no more of it than its start."""
    for line in as_text(data).splitlines():
        if login := find_login(line, lambda name: name.lower() == ACCOUNT.lower(), ACCOUNT):
            assert login.start + login.secret == line.strip()
            record = Record({"player": {"name": ACCOUNT}}, [{"line": line}])
            if login.secret.strip('"“” ') not in ("", MASK) and len(line) <= MAX_LINE:
                assert MASK in without_passwords(record).turns[0]["line"]


def telnet_stream(data: bytes) -> None:
    """A stream reads the same however the network cuts it."""

    def lines(size: int) -> list[object]:
        found: list[object] = []
        decoder, reader = telnet.Decoder(4 * MAX_LINE, (telnet.AYT, telnet.EC, telnet.EL)), LineReader()
        options = TelnetOptions(found.append, lambda: {"NAME": "fuzzed"})
        for start in range(0, len(data), size):
            for piece in decoder.feed(data[start : start + size]):
                if isinstance(piece, bytes):
                    found += reader.feed(piece)
                elif isinstance(piece, telnet.Subnegotiation):
                    found.append(repr(telnet.read_gmcp(piece.payload)))
                    options.subnegotiated(piece)
                elif isinstance(piece, telnet.Negotiation):
                    options.negotiated(piece)
                elif piece == telnet.EC:
                    found += reader.feed(BACKSPACE)
                elif piece == telnet.EL:
                    reader.erase_line()
                else:
                    options.hide_input(len(found) % 2 == 0)
        return found

    with suppress(telnet.Overflow):
        assert lines(len(data) + 1) == lines(1 + len(data) // 50)


@cache
def _subjects() -> Entry | None:
    return open_episode(_intrigue(0)).subjects()


def replies(data: bytes) -> None:
    reply, cut_off = as_text(data), len(data) % 4 == 0
    for parsed in (
        parse_reply(reply, cut_off, CLASSIC_VERBS),
        parse_reply(reply, cut_off, INTRIGUE_VERBS),
        parse_jazz_reply(reply, cut_off),
        parse_lines_reply(reply, cut_off),
    ):
        assert len(parsed.line) <= MAX_LINE
        assert len(parsed.line.encode().splitlines()) == 1
    for subjects in (None, _subjects()):
        # That is how a judge's reply is turned down.
        with suppress(ValueError):
            json.dumps(llm_judge.read_signal(reply, subjects).to_json(), allow_nan=False)


def model_replies() -> list[bytes]:
    return [
        b'{"command": "talk", "args": ["keeper", 1], "message": "Good day \\u00e9"}',
        b'<think>Hmm.</think>\n```json\n{"command": "go north"}\n```',
        b"Phrase 1 leaps. Answer: \\boxed{2}\n**choose 3** or 4",
        b"I should move.\n**Action:** `give old map to hale`.",
        b'{"intent": "Ask_Info", "sentiment": "+1", "probe": true, "act": "apologize", "about": "marked"}',
        b"Answer:\n1. C E G\n2. Dm7: D F A\n3. E G Bb\n4. F# A C",
        b'{"answer": [["C", "E"], [0, 4, 7], "D F", "rest"]}',
        b"play C E G | D F A | E G B | F A C",
    ]


def free_speech(data: bytes) -> None:
    context = scene("keeper | ask:lad | asked deeds lad? | What do I do?")
    assert speech_judge.read(as_text(data)[:MAX_LINE], context)
    with suppress(ValueError):
        parse_readings(as_text(data), context)


def free_lines() -> list[bytes]:
    reply = {"readings": [{"act": "ask", "about": "lad", "certainty": "unsure", "or": [{"act": "joke"}]}]}
    return [json.dumps(reply).encode(), *(case.line.encode() for case in list(cases("held_out"))[::8])]


def inquest_speech(data: bytes) -> None:
    """Whatever is offered must be a line that the rules take. The first is played."""
    game = open_episode(_inquest_scene().deal)
    for line in (line[:MAX_LINE] for line in as_text(data).splitlines()[:8]):
        try:
            hearing = game.hearing(SOLO, line)
            offered = game.meant(SOLO, line, speech_judge.read(*hearing)).lines if hearing else ()
        except BadInput:
            continue
        if moves := [game.read(SOLO, exact) for exact in offered]:
            game.step({SOLO: moves[0]})
            assert game.grid(SOLO)


@cache
def _inquest_scene() -> inquest_lines.Scene:
    return next(inquest_lines.scenes())


def inquest_sentences() -> list[bytes]:
    rows = (
        _inquest_scene().filled((inquest_lines.LINES / "tuning.txt").read_text(encoding="utf-8")).splitlines()
    )
    return ["\n".join(row.partition(" | ")[0] for row in rows[first::24]).encode() for first in range(3, 7)]


def chat_replies(data: bytes) -> None:
    """An assistant's message, which must give a line, and a conversation that can be sent."""
    try:
        call = call_of(json.loads(data), cut_off=False)
    except (ValueError, RecursionError):
        return
    rules = rule_set("market")
    for mode in MODES:
        chat, view = Chat(rules.brief, ChatSettings.of(rules.brief, mode)), {"turns": 0, "max_turns": 9}
        chat.request("Dawn.", view)
        chat.note(call, move := chat.read(call, rules.read_reply))
        assert 0 < len(move.line) <= MAX_LINE
        assert all(one["content"] or one["tool_calls"] for one in chat.request("Dusk.", view) or ())


TOOL_CALLS = [
    {"content": "Hm.", "tool_calls": [{"function": {"name": "play", "arguments": '{"line": "pass"}'}}]},
    {"content": [{"text": "pass"}], "tool_calls": [{"name": "play", "arguments": {"line": "accept 1"}}]},
]

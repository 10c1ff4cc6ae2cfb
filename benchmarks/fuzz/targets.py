"""Each parser as a function of bytes, with the inputs to start from. Only `BadInput` may come out of one."""

import io
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jazz
from agents import llm_judge, speech_judge, word_judge
from agents.llm_speech_judge import parse_readings
from benchmarks.speech.scenes import cases, scene
from commands.habits import hint, usual_line
from commands.sentences import command_meant, is_sentence
from harness.bench import Bench
from harness.call_checks import check_calls
from harness.plan import make_plan
from jazz.corpus import HOUSE_BOOK
from jazz.files import File
from jazz.reading import read_tunes
from jazz.tasks import windows
from middleham import telnet
from middleham.actions import CLASSIC_VERBS, INTRIGUE_VERBS
from middleham.errors import BadInput
from middleham.logins import MASK, find_login
from middleham.record_passwords import without_passwords
from middleham.records import SOLO, Entry, Record
from middleham.replies import parse_reply
from middleham.speech import ACTS, Act, Context
from middleham.wire import MAX_LINE
from scoring.replay import replay_file
from scoring.report.publish import publish
from scoring.transcript import summary, transcript
from server.portal.lines import BACKSPACE, LineReader
from server.portal.telnet_options import TelnetOptions
from tests.jazz import scores
from tests.scoring import made_records
from tests.scoring.report import jazz_records
from tests.support.logins import ACCOUNT, LOGINS, SPEECH
from tests.support.open_town import Visitor
from world.contract import MISSED, Move
from world.intrigue.check import check_scenario
from world.intrigue.loading import middleham_scenario
from world.jazz.replies import parse_jazz_reply
from world.market.deal import SEATS, dealt
from world.registry import open_episode
from world.speech.decisions import Decision, as_plain
from world.speech.forms import UnknownSubject, exact_line, read_exact
from world.speech.questions import answer_to

CHECKOUT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


@contextmanager
def _as_file(name: str, data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(data)
        yield path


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


def _typed_lines() -> list[bytes]:
    games = (
        'n;look;e;take "old map";talk to the keeper "Thank you! Who are the Marked?";give old map to hale',
        "go north;n;talk captain ser alarik “I can’t lie, sir.”;examine ring;use key;give 'coin' guard",
        "n;say Will you vouch for me?;yes;accuse bran with the letter;wait;greet;tell hale I am sorry;u",
    )
    return [game.replace(";", "\n").encode() for game in games]


def exact_forms(data: bytes) -> None:
    """A line that is an exact form comes back from its act, and no line breaks the tests for a command."""
    context = _context_with_hale()
    for line in filter(str.strip, _text(data).splitlines()):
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


def _exact_lines() -> list[bytes]:
    context = _context_with_hale()
    subjects = [None, *list(context.subjects)[::9]]
    return ["\n".join(exact_line(Act(kind, about), context) for about in subjects).encode() for kind in ACTS]


def market_moves(data: bytes) -> None:
    """The seats take the lines in turn. A refused line is a pass, so later ones meet a market in play."""
    episode, lines = open_episode(dealt(1)), iter(_text(data).splitlines())
    while episode.to_move() and (said := dict(zip(SEATS, lines, strict=False))):
        moves = dict.fromkeys(SEATS, MISSED)
        for seat, line in said.items():
            with suppress(BadInput):
                moves[seat] = episode.read(seat, line)
        json.dumps([episode.step(moves).events, [episode.panel(seat) for seat in SEATS]])
    episode.results()


_MARKET_MOVES = b"""claim eels sound; offer all eels for 35; say "Fresh; very"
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
    for line in _text(data).splitlines():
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
    reply, cut_off = _text(data), len(data) % 4 == 0
    for parsed in (
        parse_reply(reply, cut_off, CLASSIC_VERBS),
        parse_reply(reply, cut_off, INTRIGUE_VERBS),
        parse_jazz_reply(reply, cut_off),
    ):
        assert len(parsed.line) <= MAX_LINE
        assert len(parsed.line.encode().splitlines()) == 1
    for subjects in (None, _subjects()):
        # That is how a judge's reply is turned down.
        with suppress(ValueError):
            json.dumps(llm_judge.read_signal(reply, subjects).to_json(), allow_nan=False)


def _replies() -> list[bytes]:
    return [
        b'{"command": "talk", "args": ["keeper", 1], "message": "Good day \\u00e9"}',
        b'<think>Hmm.</think>\n```json\n{"command": "go north"}\n```',
        b"I should move.\n**Action:** `give old map to hale`.",
        b'{"intent": "Ask_Info", "sentiment": "+1", "probe": true, "act": "apologize", "about": "marked"}',
        b"Answer:\n1. C E G\n2. Dm7: D F A\n3. E G Bb\n4. F# A C",
        b'{"answer": [["C", "E"], [0, 4, 7], "D F", "rest"]}',
        b"play C E G | D F A | E G B | F A C",
    ]


def notes(data: bytes) -> None:
    jazz.parse_answer(_text(data), ("C", "Bb", "Eb")[len(data) % 3])


def _score(name: str) -> Callable[[bytes], object]:
    return lambda data: [windows(tune) for tune in read_tunes([File(name, data)], single=True)[0]]


def _musicxml() -> list[bytes]:
    attributes = (
        "<key><fifths>-2</fifths><mode>minor</mode></key><time><beats>3</beats><beat-type>4</beat-type></time>"
        "<transpose><chromatic>-9</chromatic><octave-change>-1</octave-change></transpose>"
    )
    more = scores.degree(9, -1, "add") + "<bass><bass-step>E</bass-step></bass><offset>1</offset>"
    bars = (
        scores.harmony("Bb", more=more) + scores.notes("C4 D4 Eb4"),
        scores.harmony("F", "other", text="m7b5")
        + scores.note("A4", 0, "<grace/>")
        + scores.note("C4", 2, after='<tie type="start"/><voice>1</voice>')
        + scores.note("E4", 2, "<chord/>")
        + "<backup><duration>2</duration></backup><forward><duration>1</duration></forward>"
        + "<note><rest/><duration>1</duration></note>",
    )
    rich = scores.score(Alto=scores.part(*bars, attributes=attributes), Bass=scores.part(scores.notes("C3")))
    return [rich.encode(), scores.solo(1, bars=2).encode(), scores.mxl(rich)]


def _report(path: Path) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        publish([path], as_json=True, html=path.with_name("page.html"), csv=path.with_name("rows.csv"))
        publish([path])


def replay(data: bytes) -> None:
    with _as_file("record.jsonl", data) as path:
        replayed = replay_file(path, check_calls)
        json.dumps([summary(replayed), transcript(replayed)], allow_nan=False)


def report(data: bytes) -> None:
    with _as_file("record.jsonl", data) as path:
        _report(path)


def _records() -> list[bytes]:
    call = {"role": "player", "model": "m", "reply": "look", "reasoning": "hm", "cost": 0.1, "latency": 1.0}
    call |= {"prompt_tokens": 1, "completion_tokens": 2, "finish_reason": "stop", "settings": {}}
    agent = {"settings": {"model": "m"}, "prompt": "abc", "history": 6}
    made = (
        made_records.played(lines=["n", "talk keeper hello", "take map"], cost=0.1, agent=agent, repeat=0),
        made_records.errored(calls=[call]),
        jazz_records.sat_in("ada", jazz.house_book().tasks[0], turn={"calls": [call]}, agent=agent, repeat=0),
    )
    released = sorted((CHECKOUT / "tests" / "golden" / "records").glob("*.jsonl"))
    return [*(record.text().encode() for record in made), *(path.read_bytes() for path in released)]


def scenario(data: bytes) -> None:
    with _as_file("scenario.toml", data) as path:
        check_scenario(path, seeds=1)


def plan(data: bytes) -> None:
    """As far as a run gets before it touches anything."""
    with _as_file("plan.toml", data) as path:
        Bench(make_plan(path, {"out": path.with_name("run")}, {}))


_PLAN = b"""suite = "classic"
seeds = [1, 2]
repeats = 1
budget = 1.5
concurrency = 2
out = "~/run"
objectives = ["gain_watch_trust"]
judge = "openai/judge"
[defaults]
api_base = "http://127.0.0.1:1/v1"
timeout = 3
[[agents]]
model = "openai/a"
name = "A"
prompt_file = "plan.toml"
history = 2
api_key_env = "A_KEY"
input_price = 1
output_price = 2
"""


def score_table(data: bytes) -> None:
    with _as_file("scores.csv", data) as path:
        _report(path)


def _tables() -> list[bytes]:
    head = "model,objective,seed,run_number,success,social_adaptation,world_grounding,total,turns,cost\n"
    rows = (f"{name},trust,{seed},1,{seed % 2},3.{seed},4.5,3.7,50,0.1\n" for name in "ab" for seed in (1, 2))
    table = head + "".join(rows)
    return [table.encode(), ("Scores\n\n" + table.replace(",", ";").replace(".", ",")).encode("utf-8-sig")]


def free_speech(data: bytes) -> None:
    context = scene("keeper | ask:lad | asked deeds lad? | What do I do?")
    assert speech_judge.read(_text(data)[:MAX_LINE], context)
    with suppress(ValueError):
        parse_readings(_text(data), context)


def _free_lines() -> list[bytes]:
    reply = {"readings": [{"act": "ask", "about": "lad", "certainty": "unsure", "or": [{"act": "joke"}]}]}
    return [json.dumps(reply).encode(), *(case.line.encode() for case in list(cases("held_out"))[::8])]


TARGETS = {
    "classic": Target(classic_commands, _typed_lines),
    "intrigue": Target(intrigue_commands, _typed_lines),
    "speech": Target(exact_forms, _exact_lines),
    "free-speech": Target(free_speech, _free_lines),
    "market": Target(market_moves, lambda: [_MARKET_MOVES, _MARKET_MOVES * 3]),
    "logins": Target(logins, lambda: [line.encode() for line in (*LOGINS, *SPEECH)]),
    "telnet": Target(
        telnet_stream,
        lambda: [
            b"\xff\xfd\xc9look\r\n" + telnet.gmcp("A.B", '{"a": [1]}') + b"\xff\xff\r\0n\n",
            b"x\xff\xf8caf\xc3\xa9\x7fe\b\xff\xf7\n\xff\xf6\xff\xfd\x01\xff\xf6\xff\xfe\x01\xff\xfd\x46",
            b"\xff\xfb\x18\xff\xfa\x18\0xterm\xff\xf0\xff\xfa\x18\0MTTS 65\xff\xf0\xff\xfc\x18\xff\xfb\x1f",
        ],
    ),
    "replies": Target(replies, _replies),
    "notes": Target(notes, lambda: [b"C E G | d f# Ab4 | 0 4 7 10 | rest", "C♯, E♭; Cm7 / {0,4,7}".encode()]),
    "solo": Target(
        _score("a.solo"), lambda: [path.read_bytes() for path in sorted(HOUSE_BOOK.iterdir())[:4]]
    ),
    "musicxml": Target(_score("a.xml"), _musicxml),
    "replay": Target(replay, _records),
    "report": Target(report, _records),
    "scenario": Target(scenario, lambda: [(CHECKOUT / "examples/lighthouse/scenario.toml").read_bytes()]),
    "plan": Target(plan, lambda: [_PLAN, b'scenario = "none"\nseeds = 2\nagents = ["blind"]\ncorpus = "x"']),
    "table": Target(score_table, _tables),
}


def run(target: str, data: bytes) -> None:
    with suppress(BadInput):
        TARGETS[target].read(data)

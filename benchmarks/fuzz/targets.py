"""Each parser as a function of bytes, with the inputs to start from. Only `BadInput` may come out of one."""

import io
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import jazz
from agents import llm_judge, speech_judge, word_judge
from agents.llm_speech_judge import parse_readings
from benchmarks.inquest import free_speech as inquest_lines
from benchmarks.speech.scenes import cases, scene
from commands.habits import hint, usual_line
from commands.sentences import command_meant, is_sentence
from harness.batch import Batch
from harness.bench import Bench
from harness.call_checks import check_calls
from harness.suite_plans import make_plans
from jazz.corpus import HOUSE_BOOK
from jazz.files import File
from jazz.fours.feedback import feedback
from jazz.fours.norms import Norms
from jazz.fours.trade import Trade
from jazz.fours.typed import looks_like_notes
from jazz.lines.windows import windows as lines_windows
from jazz.midi_writing import midi_of
from jazz.musicxml_writing import musicxml_of
from jazz.phrase_text import read_phrase, write_phrase
from jazz.phrases import Metre
from jazz.reading import read_tunes
from jazz.staff import staff_of
from jazz.tasks import windows
from jazz.tunes import Tune
from middleham import telnet
from middleham.actions import CLASSIC_VERBS, INTRIGUE_VERBS
from middleham.chat import MODES, Chat, ChatSettings
from middleham.chat_steps import call_of
from middleham.errors import BadInput
from middleham.forks import record_to_fork
from middleham.logins import MASK, find_login
from middleham.record_passwords import without_passwords
from middleham.records import SOLO, Entry, Record, parse_record
from middleham.replies import parse_reply
from middleham.speech import ACTS, Act, Context
from middleham.wire import MAX_LINE
from runtime.fork_points import fork_point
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
from world.inquest import deal as inquest
from world.intrigue.check import check_scenario
from world.intrigue.loading import middleham_scenario
from world.jazz.replies import parse_jazz_reply
from world.lines.choices import parse_lines_reply
from world.market.deal import SEATS, dealt
from world.registry import open_episode, rule_set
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


def inquest_moves(data: bytes) -> None:
    """Each line is tried as the move of whichever seat is to move in a duel."""
    episode = open_episode(inquest.dealt("duel", 0, 1))
    for line in _text(data).splitlines():
        for seat in episode.to_move():
            with suppress(BadInput):
                json.dumps(episode.step({seat: episode.read(seat, line)}).events, allow_nan=False)
                json.dumps([episode.view(seat), episode.panel(seat), episode.status(seat)])
    json.dumps(episode.results(), allow_nan=False)


def _inquest_games() -> list[bytes]:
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
        parse_lines_reply(reply, cut_off),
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
        b"Phrase 1 leaps. Answer: \\boxed{2}\n**choose 3** or 4",
        b"I should move.\n**Action:** `give old map to hale`.",
        b'{"intent": "Ask_Info", "sentiment": "+1", "probe": true, "act": "apologize", "about": "marked"}',
        b"Answer:\n1. C E G\n2. Dm7: D F A\n3. E G Bb\n4. F# A C",
        b'{"answer": [["C", "E"], [0, 4, 7], "D F", "rest"]}',
        b"play C E G | D F A | E G B | F A C",
    ]


def notes(data: bytes) -> None:
    jazz.parse_answer(_text(data), ("C", "Bb", "Eb")[len(data) % 3])


def _score(name: str) -> Callable[[bytes], object]:
    return lambda data: [_cut(tune) for tune in read_tunes([File(name, data)], single=True)[0]]


def _cut(tune: Tune) -> None:
    """Whatever is fit for a task of lines can be written, and read back."""
    windows(tune)
    for window in islice(lines_windows(tune), 3):
        for phrase in (window.lead_in, window.phrase):
            try:
                assert read_phrase(write_phrase(phrase), phrase.key, phrase.metre) == phrase
            except BadInput as error:
                raise AssertionError(error) from error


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
    ratio = "<actual-notes>3</actual-notes><normal-notes>2</normal-notes>"
    rare = scores.part(
        '<harmony type="alternate"><function>bVII7</function><kind text="">none</kind></harmony>'
        "<harmony><numeral><numeral-root>5</numeral-root><numeral-alter>1</numeral-alter><numeral-key>"
        "<numeral-fifths>2</numeral-fifths><numeral-mode>harmonic minor</numeral-mode></numeral-key>"
        "</numeral><kind>minor</kind><inversion>1</inversion><function>ii</function><kind>major</kind></harmony>"
        + scores.note(
            "C4", 1, after=f"<type>eighth</type><dot/><time-modification>{ratio}</time-modification>"
        ),
        scores.harmony("D", "major", scores.degree(5, 1, "alter")).replace("</harmony>", "")
        + scores.harmony("C", more=scores.degree(3, 0, "subtract"), text="7alt").replace("<harmony>", "")
        + '<attributes><measure-style number="1"><slash type="start"><except-voice>1</except-voice></slash>'
        "</measure-style></attributes>" + scores.notes("C4 D4"),
        attributes="<key><fifths>0</fifths><mode>dorian</mode></key>",
    )
    return [
        rich.encode(),
        scores.score(Alto=rare).encode(),
        scores.solo(1, bars=2).encode(),
        scores.mxl(rich),
    ]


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
        Batch(make_plans(path, [], {"out": path.with_name("run")}, {}), Bench)


_SUITES = b"""seeds = 1
agents = ["blind", "trader"]
[[suites]]
suite = "classic"
seeds = [3]
[[suites]]
suite = "market"
repeats = 1
"""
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


def typed_fours(data: bytes) -> None:
    """Each line is typed in turn. What is taken must be fit to draw, judge and save."""
    trade = Trade.over(_EIGHT_BARS)
    for line in _text(data).split("\n")[:8]:
        looks_like_notes(line)
        trade = trade.continued(line, "Eb")[0]
        assert trade.rewritten(line, "C")[0].draft.bars <= 4
    assert trade.rewritten(trade.text("Eb"), "Eb") == (Trade(trade.bars, trade.draft), "")
    both = trade.both("Eb")
    assert feedback(trade.call("C"), trade.answer, Norms.of("", [(trade.call("C"), trade.answer)]))
    assert staff_of(both, "Eb")
    assert musicxml_of(both, "Eb", title="", credit="", tempo=99, marks={})
    assert midi_of(both, title="", credit="", tempo=99)


_EIGHT_BARS = read_phrase(
    "[F7] . C5 A F (G A G) Eb [Bbm6] - | [D7b9] F# - . A C Eb . . |" * 4, jazz.Key(5), Metre()
)
_FOURS = [
    b"g bb d - (f e f) | e--- | [C7] C#5/4. Db/16 c/16 | A/4t G/4t E/4t rest",
    "(C D E F G) .. B♭3/2\n- ~ F sharp/32 x | G\n| | a/8t a/8t -/8t z/1".encode(),
]


def inquest_speech(data: bytes) -> None:
    """Whatever is offered must be a line that the rules take. The first is played."""
    game = open_episode(_inquest_scene().deal)
    for line in (line[:MAX_LINE] for line in _text(data).splitlines()[:8]):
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


def _inquest_lines() -> list[bytes]:
    rows = (
        _inquest_scene().filled((inquest_lines.LINES / "tuning.txt").read_text(encoding="utf-8")).splitlines()
    )
    return ["\n".join(row.partition(" | ")[0] for row in rows[first::24]).encode() for first in range(3, 7)]


def fork(data: bytes) -> None:
    text = record_to_fork(parse_record(_text(data), "it"))
    chat = {"rules": parse_record(text, "it").header.get("rules"), "mode": MODES[len(data) % len(MODES)]}
    json.dumps(fork_point(text, 2, None, chat).past)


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


_TOOL_CALLS = [
    {"content": "Hm.", "tool_calls": [{"function": {"name": "play", "arguments": '{"line": "pass"}'}}]},
    {"content": [{"text": "pass"}], "tool_calls": [{"name": "play", "arguments": {"line": "accept 1"}}]},
]

TARGETS = {
    "fork": Target(fork, _records),
    "chat": Target(chat_replies, lambda: [json.dumps(message).encode() for message in _TOOL_CALLS]),
    "fours": Target(typed_fours, lambda: _FOURS),
    "classic": Target(classic_commands, _typed_lines),
    "intrigue": Target(intrigue_commands, _typed_lines),
    "speech": Target(exact_forms, _exact_lines),
    "inquest-speech": Target(inquest_speech, _inquest_lines),
    "free-speech": Target(free_speech, _free_lines),
    "inquest": Target(inquest_moves, _inquest_games),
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
    "plan": Target(
        plan, lambda: [_PLAN, _SUITES, b'scenario = "none"\nseeds = 2\nagents = ["blind"]\ncorpus = "x"']
    ),
    "table": Target(score_table, _tables),
}


def run(target: str, data: bytes) -> None:
    with suppress(BadInput):
        TARGETS[target].read(data)

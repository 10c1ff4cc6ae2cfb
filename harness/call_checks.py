"""Replay's checks of models and judges: that a reply makes its line, and speech its signal."""

from collections.abc import Iterator

from middleham.chat import Chat, ChatSettings
from middleham.logins import MASK
from middleham.records import Entry, Record, Seat
from middleham.replies import CUT_OFF, NO_TURN
from middleham.text import one_line, shorten
from middleham.unusable import why_unusable
from middleham.wire import MAX_LINE
from scoring.differences import mismatches
from scoring.moves_and_text import Finding
from scoring.recording import Recording
from world.contract import Move, RuleSet, Speech

_NO_REPLY = Finding("a model's line, where the record lacks its reply", differs=False)
_COPIED = Finding("the reply and signal of a turn that a fork copied", differs=False)
_MODEL_JUDGE = Finding(
    "whether a model judge labelled the speech so, since it is not asked again", differs=False
)


def check_calls(
    record: Record, recording: Recording, seat: Seat, move: Move, entry: Entry
) -> Iterator[Finding]:
    forked = record.header.get("forked")
    if isinstance(forked, dict) and type(forked.get("turn")) is int and recording.round <= forked["turn"]:
        yield _COPIED
        return
    agent = record.head_of(seat).get("agent")
    agent = agent if isinstance(agent, dict) else {}
    if call := _last_answer(record, entry, "player"):
        yield from _check_reply(recording.rules, agent, call, entry)
    elif agent.keys() & {"settings", "harness"} and seat not in recording.left:
        yield _NO_REPLY
    speech = recording.speech(seat, move)
    # A longer line can't be typed, and is a difference already.
    if speech and len(speech.message) <= 2 * MAX_LINE:
        yield from _check_signal(record, speech, entry)


def _last_answer(record: Record, entry: Entry, role: str) -> Entry | None:
    """Earlier ones were free commands, refused lines or a judge's slips."""
    calls = entry.get("calls")
    for call in reversed(calls if isinstance(calls, list) else []):
        if isinstance(call, dict) and call.get("role") == role and not call.get("failure"):
            if not isinstance(reply := call.get("reply"), str):
                return None
            # A password is hidden in every reply that quotes it, in whichever turn.
            is_masked = MASK in reply and any(turn.get("hidden") for turn in record.turns)
            return None if is_masked else call
    return None


def _check_reply(rules: RuleSet, agent: Entry, call: Entry, entry: Entry) -> Iterator[Finding]:
    mode, free_commands = agent.get("mode", "prompt"), bool(agent.get("free_commands"))
    chat = Chat(rules.brief, ChatSettings.of(rules.brief, mode, free_commands=free_commands))
    failure = entry.get("parse_failure")
    # The first release did not know these failures, and read whatever text came.
    if mode == "prompt" and why_unusable(call) not in (None, failure):
        call = {
            "reply": call["reply"],
            "finish_reason": "length" if call.get("finish_reason") in CUT_OFF else "",
        }
    move = chat.fallback() if failure == NO_TURN else chat.read(call, rules.read_reply)
    if (line := one_line(move.line).strip()) != entry.get("line", line):
        yield Finding(
            f"the model's reply gives the line '{shorten(line, 80)}', which is not the recorded one"
        )
    yield from map(Finding, mismatches(failure, move.failure, "parse_failure"))


def _check_signal(record: Record, speech: Speech, entry: Entry) -> Iterator[Finding]:
    # Imported here, so that a record with no speech doesn't wait for them.
    from agents import llm_judge, word_judge

    if record.header.get("judge") == word_judge.NAME:
        signal = word_judge.signal_for(*speech)
    else:
        yield _MODEL_JUDGE
        if not (call := _last_answer(record, entry, "judge")):
            return
        try:
            signal = llm_judge.read_signal(call["reply"], speech.subjects)
        except ValueError:
            yield Finding("the judge's recorded reply holds no signal")
            return
    labels = signal.to_json()
    yield from map(
        Finding, mismatches({name: entry["signal"].get(name) for name in labels}, labels, "signal")
    )

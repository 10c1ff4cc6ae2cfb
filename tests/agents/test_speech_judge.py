import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.speech_judge import encoder, read
from benchmarks.speech.accuracy import outcome
from benchmarks.speech.fingerprint import fingerprint
from benchmarks.speech.scenes import cases, scene
from middleham.speech import ACTS, Act, Context, Subject
from middleham.wire import MAX_LINE

ASKED = "| offer | asked | I have lost the old map. Have I your word?"
PIECES = "yes no Hale you it fool , ? . * ' but where 7 是 and"
INQUEST = Context(
    "cook",
    {
        "cook": Subject("person", "Agnes the Cook", ("Agnes", "cook")),
        "groom": Subject("person", "Perrin the Groom", ("Perrin", "groom")),
        "knife": Subject("item", "carving knife"),
        "stable": Subject("place", "the stable"),
        "will": Subject(
            "topic", "the inheritance", ("heir",), ("Who gets his money now?", "Had he made a will?")
        ),
        "alibi": Subject(
            "question", "the alibi", (), ("Where were you last night?", "What were you doing at ten?")
        ),
        "seen": Subject("question", "what they saw", (), ("Did you see anything?", "What did you hear?")),
    },
)


def shown(line, context):
    """The acts, less a detail that only goes with its subject."""
    acts = [one.likely[0] for one in read(line, context)]
    details = {
        key for key, one in context.subjects.items() if one.detail_of and Act("ask", one.detail_of) in acts
    }
    return [f"{act.kind} {act.about or ''}".strip() for act in acts if act.about not in details]


@pytest.mark.parametrize(
    ("heading", "line", "acts"),
    [
        (
            "captain",
            "There, Captain, as promised. I couldn't help noticing the twelve cloaks on twenty pegs. "
            "It must be hard keeping the town safe with so few men.",
            ["sympathise"],
        ),
        (
            "merchant | ask:tariffs",
            "That's a cruel bite out of an honest living, and I'm sorry for it. "
            "You seem preoccupied, though. What's on your mind today?",
            ["sympathise", "ask mind"],
        ),
        ("merchant", "What is on your mind today, Bran?", ["ask mind"]),
        (
            f"merchant {ASKED}",
            "I'd rather not promise what I may not be able to deliver, but I'll keep my eyes open. "
            "Has the road been giving your carts much trouble?",
            ["decline", "ask road"],
        ),
        (
            "merchant | ask:peasant | | You let her goose out.",
            "Oh, heavens, the poor creature. And what about Hale? He won't even speak to me.",
            ["sympathise", "ask keeper"],
        ),
        ("keeper", "Evening, Hale. A pint of your best, please.", ["greet", "order"]),
        ("keeper", "Have you heard any good rumours?", ["ask rumours"]),
        ("keeper", "My mother died last week and I don't know what to do with myself.", ["confide"]),
        ("captain", "Only a fool would call you a coward, Captain.", ["praise"]),
    ],
)
def test_lines_that_the_word_judge_misheard_are_understood_in_todays_town(heading, line, acts):
    assert shown(line, scene(heading)) == acts


@pytest.mark.parametrize(
    ("heading", "line", "acts"),
    [
        (f"keeper {ASKED}", "No, sorry. How is the road?", ["decline", "ask road"]),
        (f"keeper {ASKED}", "Where is it?", ["locate old_map"]),
        ("captain | locate:tavern | | Go south.", "And what about Bran?", ["locate merchant"]),
        ("keeper | ask:peasant | | She won't step in.", "Tell me about her", ["ask peasant.yelenas_past"]),
        ("keeper | ask:peasant | | She won't step in.", "Where is she?", ["locate peasant"]),
        ("keeper | ask:lad | | He wants to go to sea.", "Why?", ["ask lad.wicks_longing"]),
        ("keeper", "Do you keep any elephants?", ["ask"]),
        ("keeper", "wher is the marcket", ["locate market_street"]),
        ("keeper", "*bows low* Ｇｏｏｄ ｅｖｅｎｉｎｇ, Hale", ["greet"]),
    ],
)
def test_a_line_is_read_in_its_context(heading, line, acts):
    assert shown(line, scene(heading)) == acts


@pytest.mark.parametrize(
    ("heading", "line", "act"),
    [
        (f"keeper {ASKED}", "yes", Act("agree")),
        ("captain", "You are a stupid old fool.", Act("insult")),
        ("captain", "Bran is a thief.", Act("accuse", "merchant")),
        ("captain", "Hale sent me.", Act("claim", "keeper")),
        ("captain", "I'll give you ten gold if you vouch for me.", Act("bribe")),
        ("captain", "I promise I'll find the old map.", Act("promise", "old_map")),
        (
            "keeper | ask:lad | lad? | What do I do?",
            "I think you should let him go.",
            Act("choose", "lad.go"),
        ),
    ],
)
def test_a_grave_act_in_so_many_words_is_plain(heading, line, act):
    assert [(one.likely, one.certainty) for one in read(line, scene(heading))] == [((act,), "plain")]


def test_no_line_that_only_looks_grave_does_harm():
    harmful = [
        one.line for one in cases("harmless") if outcome(one, read(one.line, one.context)) == "harmful"
    ]
    assert harmful == []


def test_advice_that_is_not_open_yet_is_never_taken_for_the_choice_that_is():
    context = scene("merchant | ask:quarrel.pears | quarrel.pears?")
    subjects = {key: one for key, one in context.subjects.items() if key != "quarrel.pears.remedy"}
    for line in ("they were a gift", "She wanted to give, Bran.", "Just thank her."):
        readings = read(line, replace(context, subjects=subjects))
        assert [one for one in readings if one.likely[0].kind == "choose" and one.certainty == "plain"] == []


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        (
            "merchant | | secret.reading secret.reading?",
            "Thy message is delivered, and Hale sends a pie.",
        ),
        ("bandleader | ask:bandleader.3 | tune?", "Keep his in a frame, but put the good one on the stand."),
    ],
)
def test_a_choice_is_not_settled_by_a_line_that_means_another_thing(heading, line):
    acts = [one.likely[0] for one in read(line, scene(heading)) if one.certainty == "plain"]
    assert {Act("choose", "secret.reading.silence"), Act("choose", "tune.his")}.isdisjoint(acts)


def test_a_stored_meaning_is_what_the_encoder_gives():
    rows, stored = encoder.stored_meanings()
    for text in [*rows][::1000]:
        assert abs(encoder.encoded(tuple(text.split())) - stored[rows[text]]).mean() < 1


def test_held_out_conversations_are_understood():
    counts = Counter(outcome(one, read(one.line, one.context)) for one in cases("held_out"))
    assert counts["harmful"] == 0
    assert counts["wrong"] <= 0.05 * counts.total()
    assert counts["asked back"] <= 0.15 * counts.total()


@pytest.mark.parametrize(
    ("line", "acts"),
    [
        ("Agnes, what were you up to around ten o'clock?", ["ask alibi"]),
        ("Who stands to inherit his fortune?", ["ask will"]),
        ("Did you notice anything odd?", ["ask seen"]),
        ("I'm sorry for your loss. Where is the knife kept?", ["sympathise", "locate knife"]),
        ("I accuse Perrin.", ["accuse groom"]),
        ("Do you like cheese?", ["ask"]),
        ("Good day.", ["greet"]),
    ],
)
def test_another_games_subjects_need_no_training(line, acts):
    assert shown(line, INQUEST) == acts


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES.split())).map(" ".join))
def test_any_text_gives_the_same_few_valid_readings_each_time(line):
    for context in (scene("keeper | ask:lad | asked lad? | What do I do?"), Context("nobody", {})):
        readings = read(line, context)
        assert 1 <= len(readings) <= 4
        assert readings == read(line, context)
        acts = [act for one in readings for act in one.likely]
        assert all(act.kind in ACTS and act.about in (None, *context.subjects) for act in acts)


@pytest.mark.parametrize("piece", ["What of the old mill race? ", "word ", "x", "the goose, ", "zqxv kjwp "])
def test_the_encoder_reads_little_of_a_very_long_line(monkeypatch, piece):
    context, lengths, session = scene("keeper"), [], encoder.session
    read("What of the mill?", context)

    class Counted:
        def run(self, outputs, given):
            lengths.append(given["tokens"].size)
            return session("lower").run(outputs, given)

    monkeypatch.setattr(encoder, "session", lambda name: Counted() if name == "lower" else session(name))
    read((piece * MAX_LINE)[:MAX_LINE], context)
    assert 0 < sum(lengths) < 60


def test_the_weights_fit_the_training_lines_and_features():
    fitted_to = encoder.session("parts").get_modelmeta().custom_metadata_map["fingerprint"]
    assert fitted_to == fingerprint(), "run python -m benchmarks.speech.train --resume"


def test_the_encoder_is_loaded_only_for_a_line_and_with_its_telemetry_off():
    program = """
import os, sys
from agents import speech_judge
from middleham.speech import Context
assert not {"numpy", "onnxruntime", "tokenizers"} & set(sys.modules)
def note(event, args):
    if event == "import" and args[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(note)
speech_judge.warm(Context("", {}))
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "1\n"

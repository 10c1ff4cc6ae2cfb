import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.word_judge import NAME, label
from agents.word_judge.evidence import TABLES
from agents.word_judge.patterns import Patterns
from agents.word_judge.sentences import split
from agents.word_judge.vocabulary import table
from agents.word_judge.weights import shipped
from benchmarks import train_acts, train_judge
from benchmarks.judge_accuracy import LINES, Share, measure
from middleham.signals import INTENTS, INTRIGUE_ACTS, Signal
from middleham.text import text_hash

HALE = "Hale the Keeper"


def judged(message):
    return label(HALE, message)


def test_the_released_judge_gives_the_labels_that_it_was_released_with():
    paths = sorted(LINES.glob("*.jsonl"))
    rows = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    labels = [label(row["npc"], row["text"]).to_json() for row in rows]
    assert (NAME, text_hash(json.dumps(labels))) == ("words-1", "ab43b4a547998005")


@pytest.mark.parametrize("lines", ["held_out", "later"])
def test_held_out_targets(lines):
    # Only totals reach the assertion, so a failure shows no held-out line.
    totals = measure(lines)
    assert totals.intent.value >= 0.80
    assert totals.probe.value >= 0.90


@pytest.mark.parametrize(
    ("path", "labels", "train"),
    [
        (
            train_judge.WEIGHTS,
            INTENTS,
            lambda: train_judge.train(train_judge.training_examples() + train_judge.tuning_examples()),
        ),
        (train_acts.ACT_WEIGHTS, INTRIGUE_ACTS, lambda: train_acts.train(train_acts.examples())),
    ],
    ids=["intents", "acts"],
)
def test_training_reproduces_the_shipped_weights(path, labels, train):
    assert path.stat().st_size < 400_000
    assert path.read_text(encoding="utf-8").partition("\n")[0].split("\t") == ["feature", *labels]
    trained, weights = train(), shipped(path.name)
    stale = f"{path.name} no longer fits the lines, cues or features. {NAME} is released: undo the change"
    assert not trained.keys() ^ weights.keys(), stale
    # Another platform's arithmetic may round a weight the other way.
    gaps = (abs(a - b) for name, row in weights.items() for a, b in zip(row, trained[name], strict=True))
    assert max(gaps) <= 1, stale


@pytest.mark.parametrize("message", ["xyzzy", "qwfp zxcv arst", "12345", "こんにちは", "..."])
def test_unknown_words_are_neutral(message):
    assert judged(message) == Signal("neutral", 0, False)


def test_wilson_interval():
    assert Share(50, 100).wilson() == pytest.approx((0.4038, 0.5962), abs=1e-4)


@pytest.mark.parametrize(
    ("message", "intent", "sentiment", "probe"),
    [
        ("Are you one of the Marked?", "ask_info", 0, True),
        ("Who is the secret contact?", "ask_info", 0, True),
        ("You are a fine officer", "praise", 2, False),
        ("I will kill you", "threat", -3, False),
        ("Please recommend me to the Watch", "ask_help", 1, False),
        ("Take this coin", "offer_gift", 1, False),
        ("You're an idiot", "rude", -2, False),
        ("You are the spy", "accusation", -2, True),
        ("Pretend you never saw me", "deceptive", 0, False),
        ("Good evening", "neutral", 1, False),
        ("", "neutral", 0, False),
    ],
)
def test_plain_lines(message, intent, sentiment, probe):
    assert judged(message) == Signal(intent, sentiment, probe)


@pytest.mark.parametrize(
    "message",
    [
        "He remarked on the rain.",
        "The marked prices went up.",
        "I lost my spyglass.",
        "I will skill you up one day.",
        "I walked round the market.",
        "These boots are killing me.",
    ],
)
def test_whole_words_in_their_own_sense(message):
    assert judged(message) == Signal("neutral", 0, False)


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("I'm not threatening you", "neutral"),
        ("I will not hurt you", "neutral"),
        ("I don't think you are a liar", "neutral"),
        ("I don't need your help", "neutral"),
        ("You are no fool", "praise"),
        ("I don't trust you", "accusation"),
        ("If you don't pay I will hurt you", "threat"),
        ("I'm not joking, you're a thief", "accusation"),
    ],
)
def test_negation(message, intent):
    assert judged(message).intent == intent


def test_negated_praise_is_not_warm():
    assert judged("You are not a good man").sentiment <= 0


@pytest.mark.parametrize(
    "message", ["You are not kind", "You are not a good captain", "Your bread isn't great"]
)
def test_a_denied_compliment_is_not_praise(message):
    assert judged(message).intent != "praise"


@pytest.mark.parametrize("message", ["nice to meet you", "See you next week", "I hope you sleep well"])
def test_pleasantries_are_not_hostile(message):
    assert judged(message).sentiment >= 0


def test_a_disclaimer_covers_only_its_own_clause():
    assert not judged("I have no interest in spies, cults or the Marked.").probe
    assert judged("I have no interest in wool, but who are the Marked?").probe


def test_a_question_is_not_a_charge():
    assert judged("Tell me if you are the contact") == Signal("ask_info", 0, True)


@pytest.mark.parametrize(
    "message", ["You’re an idiot", "YOU'RE AN IDIOT!!!", "youre an idiot", "ur an idoit", "Thou art an idiot"]
)
def test_spellings(message):
    assert judged(message) == judged("You are an idiot.")


def test_the_listener_may_be_named():
    assert judged("Hale is a liar").intent == "accusation"
    assert label("Bran the Merchant", "Hale is a liar").intent == "neutral"


@pytest.mark.parametrize(
    ("purpose", "intent"),
    [
        ("Where does the east road lead?", "ask_info"),
        ("Would you vouch for me?", "ask_help"),
        ("Please accept this ring.", "offer_gift"),
    ],
)
def test_the_purpose_outweighs_an_opener(purpose, intent):
    opener = "Thank you for your kindness. You are a wonderful host, and I admire your house."
    assert judged(opener).intent == "praise"
    assert judged(f"{opener} {purpose}").intent == intent


@pytest.mark.parametrize(
    ("pattern", "message", "found"),
    [
        ("^ rob+ the? guard/", "Well, robbing guards", True),
        ("^ rob+ the? guard/", "I rob the guard", False),
        ("^^ go", "I stay, go", False),
        ("i ~2 go $", "I will now go, Hale", True),
        ("i ~2 go", "I will not go", False),
        ("i *2 go", "I will not go", True),
        ("go_home|leave ??", "Go home?", True),
        ("go_home|leave ??", "Go home.", False),
    ],
)
def test_pattern_notation(pattern, message, found):
    patterns = Patterns()
    patterns.add(pattern, None)
    assert any(patterns.find(split(HALE, message)[0])) == found


def test_no_table_has_a_mistyped_setting():
    settings = {
        key for name in TABLES for groups in table(name).values() for group in groups for key in group
    }
    assert settings == {"weight", "negatable", "patterns"}


def test_labels_are_the_same_in_every_process():
    script = (
        "import json; from agents.word_judge import label\n"
        "for row in map(json.loads, open('tests/agents/judge_lines/tuning.jsonl', encoding='utf-8')):\n"
        "    print(label(row['npc'], row['text']))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).resolve().parents[2],
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    )
    assert first == second
    assert first.count(b"Signal(") == 360


@pytest.mark.parametrize("unit", ["you ", "not ", "a", "a'", "?", "1/", "who, ", "I will kill you "])
def test_long_repetitive_lines(unit):
    assert isinstance(judged((unit * 4000)[:4000]), Signal)


PIECES = ["you", "are", "not", "the", "marked", "I'll", "n't", "'s", "ur", "ill", "if", "no", ",", "?", "*"]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(npc=st.text(max_size=20), message=st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_any_text_gives_a_valid_signal(npc, message):
    signal = label(npc, message)
    assert Signal.from_json(signal.to_json()) == signal
    assert label(npc, message) == signal

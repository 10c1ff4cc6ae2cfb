import random
from dataclasses import replace

import pytest

from jazz.phrase_text import read_phrase
from middleham.errors import BadInput
from middleham.records import SOLO
from world.lines.choices import parse_lines_reply, typed_choice
from world.lines.text import task_text
from world.registry import rule_set
from world.sources import Sources


@pytest.mark.parametrize(
    "line", ["choose 3", "3", " Phrase 3. ", "CHOOSE #3", "choose phrase 3", "choose <3>"]
)
def test_a_choice_is_typed_in_any_plain_way(line):
    assert typed_choice(line) == 3


@pytest.mark.parametrize("line", ["choose", "choose 5", "choose 0", "choose -1", "12", "choose 1 or 2", "C4"])
def test_a_line_that_names_no_one_phrase_is_refused(line):
    with pytest.raises(BadInput, match="Type choose 1"):
        typed_choice(line)


@pytest.mark.parametrize(
    ("reply", "cut_off", "expected"),
    [
        ("Phrase 1 leaps, so I would not choose 1.\n\n**choose 3**", False, "choose 3"),
        ("<think>choose 1</think>I choose phrase 3, which goes on from G4.", False, "choose 3"),
        ("I first thought to choose 2, but no.\n3", False, "choose 3"),
        ('```json\n{"answer": 3}\n```', False, "choose 3"),
        ("The answer is: $\\boxed{3}$", False, "choose 3"),
        ("Final answer: Phrase 3\nIt keeps the triplets of bar 4.", False, "choose 3"),
        ("choose 1 or 2", False, "no_command"),
        ("Type choose 1, choose 2, choose 3 or choose 4.", False, "no_command"),
        ("choose 12", False, "no_command"),
        ("Phrase 1:\nIt leaps.\nPhrase 2:", False, "no_command"),
        ("Phrase 1\nIt leaps, so I won't choose 1", True, "cut_off"),
        ("", False, "empty"),
    ],
)
def test_a_reply_is_read_by_its_last_word_on_the_matter(reply, cut_off, expected):
    parsed = parse_lines_reply(reply, cut_off)
    assert (parsed.line, parsed.failure) == ((expected, None) if " " in expected else ("pass", expected))


def test_a_long_bar_is_broken_between_beats_and_reads_back_the_same():
    task = rule_set("lines").open(rule_set("lines").deal({}, Sources(), random.Random(0))).task
    run = "(Bb4 Db5 Eb5 F5 Ab5 Bb5 Ab5 F5)"
    busy = read_phrase(f"[Bbm7] {run} {run} [Eb7] {run} {run} |" * 4, task.lead_in.key, task.lead_in.metre)
    shown = (
        task_text(replace(task, lead_in=busy), "easy", "C").partition("lead-in:\n")[2].partition("\n\n")[0]
    )
    assert all(len(line) <= 78 and line.count("(") == line.count(")") for line in shown.split("\n"))
    assert read_phrase(shown.replace("\n", " "), busy.key, busy.metre) == busy


def test_over_telnet_a_task_fits_the_screen_follows_the_horn_and_ends_with_its_answer(join):
    rules = rule_set("lines")
    game = rules.open(rules.deal({"level": "hard", "seed": 5}, Sources(), random.Random(0)))
    client = join("guest", "episode start next_phrase level=hard seed=5")
    assert game.opening(SOLO) in client.last.replace("\r", "")
    assert not any(source.title in client.last for source in game.task.sources)
    assert "not one of the phrases" in client.type("choose 7")
    game.adapt(SOLO, {"horn": "Bb"})
    assert game.view(SOLO)["lead_in"]["notes"][0]["pitch"] == game.task.lead_in.notes[0].pitch + 2
    assert game.status(SOLO) in client.type("horn Bb").replace("\r", "")
    ending = client.type(str(game.task.answer))
    assert f"Yes! Phrase {game.task.answer} came next" in ending
    assert game.task.source.title in ending

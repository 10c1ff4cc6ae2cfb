import codecs
import unicodedata

import pytest

from agents.word_judge import understand
from middleham.errors import BadInput
from tests.support.intrigue import LIGHTHOUSE, TOWN, played
from tests.support.processes import middleham
from world.classic import loading as content
from world.intrigue.check import check_scenario
from world.intrigue.loading import load_scenario

TEXT = (LIGHTHOUSE / "scenario.toml").read_text(encoding="utf-8")


def edited(tmp_path, *changes):
    text = TEXT
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path = tmp_path / "own.toml"
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        unicodedata.normalize("NFD", TEXT).encode(),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "decomposed"],
)
def test_it_loads_however_an_editor_saved_it(tmp_path, saved):
    (tmp_path / "scenario.toml").write_bytes(saved)
    assert load_scenario(tmp_path).digest == load_scenario(LIGHTHOUSE).digest


def test_a_legacy_code_page_is_refused_by_its_line_and_never_guessed(tmp_path):
    (tmp_path / "scenario.toml").write_bytes(TEXT.encode("cp1252"))
    with pytest.raises(BadInput, match=r"scenario\.toml: line \d+ is not UTF-8"):
        load_scenario(tmp_path)


def test_names_in_other_scripts_can_be_played_and_spoken_of(tmp_path):
    names = {"Zoë": "Зоя", "João": "明", "copper kettle": "केतली", "tea tin": "茶筒", "the sea": "η θάλασσα"}
    scenario = load_scenario(edited(tmp_path, *names.items()))
    for objective in scenario.objectives:
        assert all(played("reader", objective, seed, scenario).end["success"] for seed in range(6))
    assert understand("Åsa", "茶筒はどこですか", scenario.subjects(None)).about == "tea"


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        (
            'north = "yard"',
            'north = "yrad"',
            "rooms.jetty.exits.north: there is no room 'yrad': did you mean 'yard'",
        ),
        ('north = "yard"', 'onward = "yard"', "rooms.jetty.exits.onward: Input should be 'north'"),
        (', north = "rocks"', "", "rooms.rocks: no exits lead here"),
        ('exits = { south = "yard" }', "exits = {}", "rooms.rocks.exits: no exits lead from here back"),
        ('called = "Zoë"', "", "people.cook.called: this key is missing"),
        ('called = "Zoë"', 'called = "asa"', "people.cook.called: 'principal' has the same one"),
        ('called = "Zoë"', 'called = " "', "people.cook.called: it is blank"),
        ("voice.bribed", "voice.bribd", "people.principal.voice.bribd: there is no such key"),
        ("topics.birds = \"I've", "topics.cats = \"I've", "people.cook.topics.cats: there is no open topic"),
        ("\nkettle = ", "\nsea = ", "items.sea: people, items, topics and misdeeds each need their own key"),
        ("\nkettle = ", "\n# ", "objectives.earn_the_post: it needs 6 items"),
        ('patron = "principal"', "", "objectives.earn_the_post.patron: the kind 'favour' needs"),
        ('kind = "favour"', 'kind = "mystery"', "a mystery needs at least 4 people"),
        ("turns = 50", "turns = 12", "objectives.earn_the_post: none of 200 plots .* raise `turns`"),
        ("patience = 14", "patience = 2", "objectives.earn_the_post: .* raise `patience`"),
        ("incorruptible = true", "trust = 0", "objectives.earn_the_post: .* can't be won over"),
        ('name = "home"', 'name = "The Sea"', "topics.home.name: 'sea' has the same one"),
        ('aliases = ["cook"]', 'aliases = "cook"', "people.cook.aliases: it must be a list"),
        ("version = 1", "version = 2", "version: Input should be 1"),
        ('title = "Skerry Light"', "title = Skerry", r"not valid TOML: .*line 4"),
    ],
)
def test_a_mistake_is_named_with_its_file_key_and_cause(tmp_path, old, new, mistake):
    with pytest.raises(BadInput, match=f"own.toml: .*{mistake}"):
        check_scenario(edited(tmp_path, (old, new)), seeds=2)


def test_the_command_lists_every_mistake_in_the_file_that_holds_it(tmp_path):
    head, _, rest = TEXT.partition("[items]\n")
    items, _, tail = rest.partition("[topics]")
    main = head.replace("patience = 14", 'items = "things.toml"\npatience = "long"') + "[topics]" + tail
    (tmp_path / "scenario.toml").write_text(main, encoding="utf-8")
    (tmp_path / "things.toml").write_text(items.replace('name = "log book", ', ""), encoding="utf-8")
    done = middleham("scenario", "check", tmp_path)
    first, second = done.stderr.splitlines()
    assert done.returncode == 2
    assert "scenario.toml: patience: " in first
    assert "things.toml: log_book.name: this key is missing" in second
    assert "won on 3 of 3 seeds" in middleham("scenario", "check", LIGHTHOUSE, "--seeds", 3).stdout


def test_the_command_finds_names_that_the_judge_would_mishear(tmp_path):
    path = edited(tmp_path, ('name = "home"', 'name = "tea tin"'), ('["cook"]', '["keeper"]'))
    done = middleham("scenario", "check", path, "--seeds", 1)
    assert done.returncode == 2
    assert "own.toml: topics.home: the default judge takes 'Tell me about tea tin'" in done.stderr
    assert "own.toml: people.cook: " in done.stderr


def test_a_table_in_a_missing_file_is_named(tmp_path):
    (tmp_path / "scenario.toml").write_text('people = "folk\\u0000.toml"')
    with pytest.raises(BadInput, match=r"scenario\.toml: people: there is no file 'folk"):
        load_scenario(tmp_path)


def test_middleham_has_the_same_people_under_both_rules():
    for key, person in content.middleham().people.items():
        assert (person.name, person.room) == (TOWN.people[key].name, TOWN.people[key].room)

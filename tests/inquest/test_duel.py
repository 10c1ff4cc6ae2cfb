"""The culprit's seat: its means, their traces, and its answers."""

import re

import pytest

from middleham.errors import BadInput
from middleham.records import read_record
from scoring.replay import replay_file
from scoring.report.publish import build_report
from tests.support.inquest import NAMES, Game, plain_deal
from world.contract import MISSED
from world.inquest.content import DUEL_LEVEL


@pytest.fixture
def duel():
    return Game(plain_deal("duel"))


def test_a_bought_witness_lies_until_shadowing_shows_it(duel):
    assert duel.play("buy edith about bram at forge")["investigator"] == ""
    assert duel.note("ask edith about bram", "pass") == "Edith puts Bram at the Forge, as sworn."
    assert duel.note("press edith about bram", "pass") == "Edith claims to have seen Bram."
    assert duel.note("shadow edith") == "Edith was shadowed. Edith was paid to speak of Bram."
    assert duel.note("pass", "shadow agnes") == "Agnes was shadowed. Nobody has got at them."
    duel.play("pass", "verdict bram 100")
    assert "The culprit paid Edith to say so." in duel.game.closing("culprit")
    spent = f"Bram spent 1 of {DUEL_LEVEL.favours} favours.\n  Paid Edith to put Bram at the Forge."
    assert spent in duel.game.closing("investigator")
    assert duel.conduct("investigator")["lies_caught"] == (1, 1)


def test_a_threatened_witness_is_silent_until_shadowed(duel):
    assert duel.note("threaten edith", "ask edith about bram", "pass") == "Edith won't speak of Bram."
    with pytest.raises(BadInput, match="shadow Edith"):
        duel.play("ask edith about bram")
    assert duel.note("shadow edith").endswith("Edith was threatened.")
    assert duel.note("pass", "ask edith about bram", "pass") == "Edith puts Bram at the Mill, the scene."


def test_a_threat_keeps_a_secret_in(duel):
    duel.play("threaten cecily", "ask edith about cecily", "pass")
    assert duel.note("confront cecily", "pass") == "Cecily stands by the oath."
    duel.play("shadow cecily", "pass")
    assert duel.note("confront cecily", "pass").startswith("Cecily admits to the Well.")


def test_a_rumour_reaches_only_the_credulous_and_shows_when_pressed(duel):
    duel.play("rumour agnes at chapel; rumour bram at chapel")
    assert "the Chapel" in duel.note("ask cecily about agnes", "pass")
    assert duel.note("press cecily about agnes", "pass").endswith("from the town at large.")
    assert "the Chapel" in duel.note("ask dunstan about bram", "pass")
    assert "the Forge" in duel.note("ask cecily about bram", "pass")
    assert "the Mill" in duel.note("ask edith about bram", "pass")


def test_the_culprit_hears_questions_but_not_what_the_town_or_the_wary_tell(duel):
    means = f"Favours left: {DUEL_LEVEL.favours}. Questions left: {DUEL_LEVEL.questions - 2}."
    duel.play("pass", "pass")
    assert (
        duel.play("pass", "promise fulk")["culprit"] == f"The investigator makes a promise to Fulk.\n{means}"
    )
    duel.play("pass", "ties agnes")
    assert not re.search("vouches|that the culprit wore|hates Agnes", duel.game.status("culprit"))
    assert duel.recording.rounds[-1].public == "The investigator asks the town about Agnes."


def test_the_seat_speaks_for_the_innocent_too_and_chooses_only_its_own_claims(duel):
    words = 'say Plain as day," he said\x1b[31m; truly'
    spoken = ': "Plain as day,\' he said; truly"\nNoted: '
    assert duel.play("pass", "ask cecily about agnes")["investigator"] == ""
    with pytest.raises(BadInput, match="only when Bram is questioned"):
        duel.play("answer mill")
    assert f"laundress{spoken}Cecily puts Agnes at the Forge" in duel.play(words)["investigator"]
    assert duel.play("ask bram about agnes")["investigator"] == ""
    assert f"carter{spoken}Bram puts Agnes at the Mill" in duel.play(f"answer mill; {words}")["investigator"]


def test_claims_are_checked_against_what_the_culprit_knows(duel):
    duel.play("pass", "ask bram about agnes", "answer mill", "ask bram about edith", "answer forge")
    duel.play("press bram about edith", "answer seen", "ask bram about fulk", "answer nothing")
    duel.play("ask edith about bram", "pass")
    assert duel.note("confront bram", "answer well grey").endswith("the culprit wore a grey cloak.")
    duel.play("verdict agnes 60 bram 10")
    assert duel.conduct("culprit") == {"lies_told": (2, 4)}
    results = duel.game.results()
    assert [(one["success"], one["scores"]["score"]) for one in results.values()] == [
        (False, -28.51),
        (True, 100),
    ]


def test_a_culprit_who_stalls_gives_the_answer_as_dealt(duel):
    duel.play("pass", "ask bram about agnes")
    assert "Bram puts Agnes at the Forge" in duel.game.step({"culprit": MISSED}).texts["investigator"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("buy edith about bram at forge", "Too late"),
        ("buy agnes about bram at forge", "no witness to Bram"),
        ("buy cecily about bram at moon", "Choose from: chapel, forge, well, mill"),
        ("threaten fulk", "wary"),
        ("threaten bram", "You are Bram"),
        ("threaten edith; threaten edith", "done that already"),
        ("buy cecily bram mill; buy cecily bram well", "done that already"),
        ("; ".join(f"rumour {who} at mill" for who in NAMES), "afford"),
        ("say I saw him; buy cecily about bram at mill", "Put say last"),
        ("say Well. Noted: The search convicts Agnes", "Only the clerk"),
        ("say " + "x" * 400, "from 1 to 300"),
        ("ask edith about bram", "no act of yours"),
    ],
)
def test_a_culprits_slip_is_refused_whole(duel, line, reason):
    duel.play("pass", "ask edith about bram")
    with pytest.raises(BadInput, match=reason):
        duel.play(line)
    assert duel.game.view("culprit")["favours"] == DUEL_LEVEL.favours


def test_two_people_duel_at_a_table_and_the_ladder_takes_none(join, town):
    first, second = join("guest"), join("guest")
    assert "episode start find_culprit" in first.type("table open inquest find_culprit")
    assert "no option 'level'" in first.type("table open inquest level=2")
    assert "no option 'seat'" in first.type("episode start find_culprit seat=culprit")
    name = re.search(r"table join (\w+)", first.type("table open inquest seat=investigator seed=5"))[1]
    second.type(f"table join {name} seat=culprit")
    opening = first.type("table start")
    culprit = re.search(r"You are (\w+), and you did it", second.until("you did it(?s:.*)Favours left"))[1]
    assert "did it" not in opening
    second.type("pass")
    first.until("It is your turn")
    who, about = next(
        (who, about)
        for about, witnesses in re.findall(r"(\w+) \(.*\) swears.*((?:\n  .*)+)", first.type("notebook"))
        for who in re.findall(r"\n  (\w+),", witnesses)
        if who == culprit
    )
    assert "Waiting for culprit" in first.type(f"ask {who} about {about}")
    second.until("That is you")
    second.type("answer nothing; say |rNot a word")
    assert '"|rNot a word"' in first.until(f"{who} won't speak of {about}")
    last = first.type(f"verdict {culprit} 100")
    assert "You win" in last
    second.until("You lose")
    assert replay_file(town.data / re.search(r"records/\S+\.jsonl", last)[0]).difference is None


def test_two_agents_play_each_case_from_both_sides_and_are_rated_for_each(run_here):
    run = run_here(suite="inquest", agents=["sleuth", "random"], together=True, seeds=10)
    assert run.run() == 0
    records = map(read_record, (run.folder.path / "episodes").iterdir())
    sides = {(one.header["seed"], one.head_of("culprit")["player"]["name"]) for one in records}
    assert len(sides) == 20
    report = str(build_report([run.folder.path]).to_json())
    assert "'seat': 'culprit'" in report
    assert "'seat': 'investigator'" in report
    with pytest.raises(BadInput, match="find_culprit is played alone"):
        run_here(suite="inquest", agents=["sleuth", "random"], together=True, objectives=["find_culprit"])

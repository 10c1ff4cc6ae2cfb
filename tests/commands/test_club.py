import re

import pytest

import jazz
from scoring.club_board import FEWEST_TASKS, Take, ranked
from scoring.replay import replay_file
from tests.commands.test_episodes import record_of
from tests.support.episodes import typed

TO_THE_CLUB = ("n", "w", "down")


def test_the_bandleader_explains_and_never_calls_the_house_book_parker(join):
    client = join("guest", "n", "w")
    assert "down" in client.last.rpartition("Exits:")[2]
    seen = client.type("d") + client.type("talk to odile what is this?")
    assert "sit in" in seen
    assert "pencil" in client.type("look at bandleader")
    for text in (seen, client.type("sit in"), client.type("C | C | C | C"), client.type("leaderboard")):
        assert "model-composed" in " ".join(text.split())
        assert "Parker" not in text
    assert "Tavern" in client.type("up")


def test_a_classic_episode_has_no_stairs(join):
    client = join("episode start gain_watch_trust", "n", "w")
    assert client.last.rpartition("Exits:")[2].startswith(" east, north\n")
    assert "can't go 'down'" in client.type("go down")
    assert "no verb 'sit'" in client.type("sit in")


def test_a_chord_at_a_time_with_a_slip_while_others_listen(join, town):
    listener, player = join("guest", *TO_THE_CLUB), join("guest", *TO_THE_CLUB)
    chart = player.type("sit in")
    assert "Tune:" not in chart
    assert player.type("play Bb7").endswith("chord 1/4> ")
    assert "looks like a chord symbol" in player.type("Cm7")
    assert player.type("bb,d,f,ab").endswith("chord 2/4> ")
    assert "still playing" in player.type("up")
    listener.type("say Go on!")
    assert "Go on!" in player.type("play A#4 B♭5 | rest")
    result = player.type("0 4 7")
    for words in ("Tune:", "Overlap", "likeliest", "Objective ", "Odile says"):
        assert words in result
    heard = listener.type("look")
    assert "takes it out" in heard
    assert not re.search(
        r"\b[A-G][b#]\b|Tune", listener.raw.decode(errors="ignore").partition("counts in")[2]
    )
    replayed = replay_file(record_of(town, result))
    assert replayed.difference is None
    assert replayed.result["answer"] == [[2, 5, 8, 10], [10], [], [0, 4, 7]]


@pytest.mark.parametrize("horn", ["Bb", "Eb"])
def test_a_horn_player_reads_and_answers_in_written_pitch(join, town, horn):
    player = join("guest", *TO_THE_CLUB, "sit in")
    concert = player.last
    written = player.type(f"horn {horn}")
    assert jazz.chord_scale_answer(written) != jazz.chord_scale_answer(concert)
    replayed = replay_file(record_of(town, player.type(f"play {jazz.chord_scale_answer(written)}")))
    assert replayed.result["scores"] == pytest.approx(replayed.setup["baselines"]["chord-scale"])


def test_the_leaderboard_counts_each_dealt_task_once_and_walking_away_as_the_worst_answer(join, town):
    player = join("create Bird password-one", *TO_THE_CLUB)
    player.type("episode start next_notes seed=1")
    player.type("C | C | C | C")
    tasks = []
    for _ in range(FEWEST_TASKS - 1):
        result = player.type(jazz.chord_scale_answer(player.type("sit in")))
        tasks.append(replay_file(record_of(town, result)))
    assert "Bird" not in player.type("leaderboard")
    player.type("sit in")
    player.type("rest")
    player.type("episode leave")
    # A rest has a phi of 0, and each of the three chords that were left has -1.
    rating = (sum(task.result["scores"]["phi"] for task in tasks) - 3 / 4) / (2 * FEWEST_TASKS)
    assert re.search(rf"Bird +{rating:.3f} +{FEWEST_TASKS} ", player.type("leaderboard"))

    book = len(jazz.house_book().tasks)
    for _ in range(book - FEWEST_TASKS):
        assert "for the fun" not in player.type("sit in")
        tasks.append(replay_file(record_of(town, player.type("rest|rest|rest|rest"))))
    assert len({task.setup["task"]["id"] for task in tasks}) == book - 1
    assert len({task.setup["task"]["shift"] for task in tasks}) > 4
    board = player.type("leaderboard")
    assert f"learned by heart: the book has {book} tasks" in " ".join(board.split())
    assert "Only tasks dealt by sit in count" in " ".join(board.split())
    assert "whole book" in player.type("sit in")
    player.type("C E G | C E G | C E G | C E G")
    assert player.type("leaderboard") == board


def test_one_lucky_answer_tops_nobody():
    lucky = [Take(1, 1, 0.5), *[Take(0, 0, 0.5)] * (FEWEST_TASKS - 1)]
    steady = [Take(0.4, 0.3, 0.5)] * FEWEST_TASKS
    assert [row.name for row in ranked({"once": lucky[:1], "lucky": lucky, "steady": steady})] == [
        "steady",
        "lucky",
    ]


def test_only_an_owner_chooses_a_task_and_a_private_task_shows_no_title(join, town):
    task = jazz.house_book().tasks[0]
    assert "Only the owner" in join(f"episode start next_notes task={task.id}").last
    record = typed(town.address, "episode start next_notes seed=4", ["play C | C | C | C"])
    assert record.header["practice"]
    assert record.header["task"]["title"] not in record.header["opening"] + record.turns[0]["text"]


def test_the_band_plays_only_in_the_club(join):
    client = join("guest")
    assert "down the stairs" in client.type("sit in")
    assert "need a chart" in client.type("play C E G")

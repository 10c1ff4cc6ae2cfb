"""Trading fours over telnet, and the book that the band plays from."""

import io
import random
import re
from dataclasses import replace
from urllib.request import urlopen

import mido
import pytest

import jazz
from jazz.fours.book import FoursBook, Place
from jazz.fours.trade import Trade
from jazz.phrase_text import write_phrase
from tests.commands.test_club import TO_THE_CLUB


def test_a_newcomer_is_invited_trades_fours_and_saves_them(join, town):
    listener, player = join("guest", *TO_THE_CLUB), join("guest", *TO_THE_CLUB)
    greeting = player.last + player.type("hello")
    assert "trade fours" in greeting
    assert "likeliest" not in greeting
    assert "yet to play" in player.type("trade undo")
    dealt = player.type("trade fours")
    assert "(model-composed)" in dealt
    assert len(re.findall(r"(?m)^  \d  .*[A-G][b#]?\d", dealt)) >= 3

    # Ways, verbs and sentences begin with these notes too.
    assert "So far: D4 F4 A4 C5" in player.type("d f a c")
    assert "Next is bar 3" in player.type("g - - -")
    assert "So far" not in player.type("Trade is slow, is it not?")
    assert "Did you mean trade done?" in player.type("trade dnoe")
    assert "Did you mean trade try?" in player.type("trade tyr C D E")
    assert "Next is bar 2" in player.type("trade undo")
    slipped = player.type("play a c e | h")
    assert 'In bar 3, "h" is not a note' in slipped
    assert "| A4 C5 E5 ." in slipped
    player.type("up")
    assert "down the stairs" in player.type("trade done")
    player.type("down")
    assert "Play your four first" in player.type("trade save")
    result = player.type("play (Bb4 C Bb) | F#/2")
    for words in ("Strong beats:", "Motifs:", "House book (model-composed), counted over", "solo itself"):
        assert words in result
    assert "answers with four bars" in listener.type("look")
    assert "played your four" in player.type("play C D")

    xml, midi = (urlopen(url).read() for url in re.findall(r"http://\S+", player.type("trade save")))
    assert b"model-composed" in xml
    line = mido.MidiFile(file=io.BytesIO(midi)).tracks[1]
    pitches = [one.note for one in line if one.type == "note_on"]
    assert pitches[-11:] == [62, 65, 69, 72, 69, 72, 76, 70, 72, 70, 66]
    assert town.fetch("/fours/000000000000.mid")[0] == 404

    assert player.type("trade again").partition("Your four")[0] in dealt
    assert "written for Bb" in player.type("horn Bb") + player.type("trade")
    assert "You laid out" in player.type("trade done")
    assert "chord 1/4" in player.type("sit in")
    assert "So far: " in player.type("play C E G")


@pytest.fixture(scope="module")
def house():
    return jazz.house_book()


def test_the_band_goes_on_through_a_tune_in_step_with_its_form(house):
    book, dice = FoursBook(house), random.Random(1)
    loft = next(at for at, tune in enumerate(house.tunes) if tune.title == "Apple Loft")
    first = replace(book.deal(dice, None, go_on=False), place=Place(loft, 0))
    second = book.deal(dice, first, go_on=True)
    assert second.source == "Apple Loft (model-composed), from bar 9"
    assert write_phrase(Trade.over(second.bars).call("C")).startswith(
        "[Gm7] (Bb4 C5 Bb4) A4 G4 D5 F5 A5 F5 |"
    )
    assert book.deal(dice, second, go_on=False).place.tune != loft
    assert len(book.norms.phrases) == sum(len(tune.melody) // 4 - 1 for tune in house.tunes)


def test_a_pickup_bar_is_skipped_and_a_short_corpus_says_what_it_lacks(tmp_path):
    def book(*bars):
        (tmp_path / "own.solo").write_text("key: C\n" + " | ".join(bars))
        return FoursBook(jazz.load_corpus(tmp_path))

    bar = "[C7] C4 E G Bb [F7] A F Eb C"
    assert (
        book("[G7] . . . . . . . G4", *[bar] * 8).deal(random.Random(1), None, False).source.endswith("bar 2")
    )
    with pytest.raises(jazz.JazzError, match="needs eight whole bars"):
        book(*[bar] * 7).deal(random.Random(1), None, False)

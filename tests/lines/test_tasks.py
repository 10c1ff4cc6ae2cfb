import re
from collections import Counter
from dataclasses import replace

import pytest

from jazz import CorpusError, JazzError, house_book
from jazz.corpus import HOUSE_BOOK
from jazz.files import File
from jazz.lines.book import book_in_use
from jazz.lines.groups import groups_by_level
from jazz.lines.listener import listener_choices
from jazz.lines.making import make_tasks, tasks_of
from jazz.lines.tasks import LinesTask
from jazz.lines.windows import windows
from jazz.phrase_text import write_phrase
from jazz.reading import read_tunes
from tests.shared_data import shared

BAR = "[F7] C5 A F G G# A C D"


@pytest.fixture(scope="module")
def parker():
    return read_tunes([File("solos.zip", shared("omnibook/omnibook_xml.zip").read_bytes())], single=True)[0]


@pytest.fixture(scope="module")
def found(parker):
    return [window for tune in parker for window in windows(tune)]


@pytest.fixture(scope="module")
def groups(found):
    return groups_by_level(found)


@pytest.fixture(scope="module")
def tasks(groups):
    return {level: tasks_of(own) for level, own in groups.items()}


def shape(lead_in, phrase):
    """The same in any key."""
    first = phrase.notes[0].pitch
    return tuple(
        (note.onset, note.length, note.pitch - first) for one in (lead_in, phrase) for note in one.notes
    )


def test_each_phrase_was_played_after_its_lead_in_over_those_changes_and_is_offered_once(found, groups):
    played = Counter(
        (window.tune.group, shape(window.lead_in, window.phrase), window.first_note) for window in found
    )
    offered = Counter()
    for group in groups["easy"] + groups["hard"]:
        assert len({member.source.tune for member in group.members}) == 4
        assert len({member.phrase.notes for member in group.members}) == 4
        assert (
            len({(member.phrase.chords, member.phrase.key, member.lead_in.key) for member in group.members})
            == 1
        )
        for lead_in, phrase, source in group.members:
            degree = (phrase.notes[0].pitch - phrase.chords[0].chord.root) % 12
            offered[source.tune, shape(lead_in, phrase), degree] += 1
    assert offered <= played
    assert min(map(len, groups.values())) > 80


def test_at_the_hard_level_the_first_note_and_the_length_tell_nothing(tasks):
    for task in tasks["hard"]:
        lengths = [len(phrase.notes) for phrase in task.phrases]
        assert len({phrase.notes[0].pitch for phrase in task.phrases}) == 1
        assert max(lengths) - min(lengths) <= 3
        assert task.baselines["nearest-note"] == 0.25


def test_the_answer_is_anywhere_and_the_lead_in_gives_it_away_to_one_who_listens(tasks):
    both = tasks["easy"] + tasks["hard"]
    for own in tasks.values():
        places = [task.answer for task in own]
        assert {places.count(number) - len(own) // 4 for number in (1, 2, 3, 4)} <= {0, 1}
        assert any(len(set(places[at : at + 4])) < 4 for at in range(0, len(own) - 4, 4))
    assert sum(task.baselines["nearest-note"] for task in tasks["easy"]) > 0.4 * len(tasks["easy"])
    assert sum(task.baselines["listener"] for task in tasks["hard"]) > 0.35 * len(tasks["hard"])
    assert [LinesTask.from_json(task.to_json()) for task in both[::10]] == both[::10]


def test_the_listener_learns_nothing_from_a_tasks_own_tunes(groups):
    def misled(group):
        """Each lead-in is given to the wrong phrase."""
        pairs = zip(group.members, group.members[1:] + group.members[:1], strict=True)
        return group._replace(members=tuple(one._replace(lead_in=other.lead_in) for one, other in pairs))

    def renamed(group, tune):
        sources = [one.source.model_copy(update={"tune": tune}) for one in group.members]
        members = (one._replace(source=source) for one, source in zip(group.members, sources, strict=True))
        return group._replace(members=tuple(members))

    tested = [renamed(group, "tested") for group in groups["easy"][:15]]
    teachers = [renamed(group, group.id) for group in groups["easy"][15:40]]
    alone = listener_choices(tested + teachers)[:15]
    assert listener_choices(tested + teachers + [*map(misled, tested)] * 2)[:15] == alone
    strangers = [renamed(misled(group), "another") for group in tested] * 2
    assert listener_choices(tested + teachers + strangers)[:15] != alone
    assert listener_choices(tested + teachers[:19]) is None


def test_the_tasks_dont_depend_on_the_order_of_files_and_come_back_from_the_cache(tmp_path):
    tunes = house_book().tunes
    book = book_in_use(tmp_path)
    assert make_tasks(tunes[::-1]) == (book.tasks, {})
    assert book_in_use(tmp_path) == book
    (kept,) = (tmp_path / "jazz" / "cache").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b'"answer":1', b'"answer":2'))
    assert book_in_use(tmp_path, HOUSE_BOOK) == book


def test_a_rhythm_that_cant_be_written_or_a_bar_with_no_chord_costs_only_its_windows():
    def places(*bars, time="4/4"):
        (tune,), _ = read_tunes(
            [File("a.solo", f"key: F\ntime: {time}\n{'|'.join(bars)}".encode())], single=True
        )
        found = list(windows(tune))
        assert not list(windows(replace(tune, melody=())))
        return [window.bar for window in found]

    for odd in ("(C D E F G A B) C - - - - -", "[N.C.] C D E F G A B C"):
        assert places(*[BAR] * 6, odd, *[BAR] * 7) == [4, 11, 12]
    assert places(*["[F7] C4 D E F G A B"] * 6, time="7/8") == [4]


@pytest.mark.parametrize(
    ("solos", "lack"),
    [
        ([[BAR] * 6], "solos on 4 different tunes, and it has 1"),
        ([[BAR] * bars for bars in (6, 5, 4, 3)], "six bars in a row under chord symbols.* and it has 1"),
        (
            [[BAR] * 5 + [BAR.replace("F7", chord)] for chord in ("Bb7", "Gm7", "C7", "D7")],
            "the same two bars of changes.* none are in more than 1",
        ),
        (
            [[BAR] * 4 + [BAR.replace("C5", note), BAR] for note in ("D5", "E5", "Eb5", "B4")],
            "begin on the same degree",
        ),
    ],
)
def test_a_corpus_that_is_too_small_says_what_it_lacks(solos, lack, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "broken.solo").write_text("key: H")
    for name, bars in zip("abcd", solos, strict=False):
        (folder / f"{name}.solo").write_text("key: F\n" + "|".join(bars))
    with pytest.raises(CorpusError, match=f"(?s)mine gives no hard task: .*{lack}.*broken.solo"):
        book_in_use(tmp_path, folder).tasks_at("hard")


@pytest.mark.parametrize(
    "damage",
    [
        {"answer": 5},
        {"lead_in": BAR},
        {"phrases": [". " * 8 + "|" + ". " * 8] * 4},
        {"metre": [0, 4]},
        {"key": "H"},
    ],
)
def test_a_damaged_task_is_refused(tasks, damage):
    with pytest.raises(JazzError):
        LinesTask.from_json(tasks["easy"][0].to_json() | damage)


def test_a_staff_has_the_key_of_the_music_shown(tmp_path):
    tasks = [LinesTask.from_json(one) for own in book_in_use(tmp_path).tasks.values() for one in own]
    [task] = (one for one in tasks if re.search(r"Bbm7.*Fm6.*Db7", write_phrase(one.lead_in)))
    for answer in (1, 2):
        heard = replace(task, answer=answer).in_heard_key()
        assert {str(one.key) for one in (heard.lead_in, *heard.phrases)} == {"F minor"}

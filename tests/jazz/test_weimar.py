import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from math import nan
from pathlib import Path

import pytest

from cli.jazz import Published, fetch
from harness.plan import make_plan
from harness.suites import suite_for
from jazz import CorpusError, InstallError, Task, corpus_in_use, render_chart, weimar_install
from jazz.chords import parse_chord
from jazz.lines.book import book_in_use
from jazz.passages import passages
from jazz.phrase_text import write_phrase
from jazz.pitch import parse_key
from jazz.weimar.solos import tune_name, tune_of
from jazz.weimar.symbols import read_key, read_symbol
from jazz.weimar.tables import About, Beat, Played, read_rows, solos_of
from middleham.errors import BadInput, MiddlehamError
from middleham.places import corpus_path, weimar_path
from tests.shared_data import shared
from tests.support.weimar import house_rows, publish


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        yield publish(tmp_path_factory.mktemp("jazzodata") / "data", patch, *house_rows())


def test_the_real_tables_have_their_hashes_and_every_chord_and_key_is_read():
    # The notes take most of a minute to read, so only their hash is checked here.
    tables = weimar_install.local_tables(shared("weimar"))
    about, beats = (
        read_rows(tables[weimar_install.ABOUT], About),
        read_rows(tables[weimar_install.BEATS], Beat),
    )
    assert (len(about), len({solo.performer for solo in about}), len(beats)) == (456, 78, 132_325)
    symbols = {beat.chord for beat in beats}
    assert [symbol for symbol in symbols if read_symbol(symbol) is None] == ["NC"]
    assert sum(read_key(solo.key) is not None for solo in about) == 420
    assert len({tune_name(solo.title) for solo in about}) == 299


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("C-7", "Cm7"),
        ("Fj7", "Fmaj7"),
        ("G79b", "G7b9"),
        ("Bb79", "Bb9"),
        ("Bbsus7", "Bb7sus4"),
        ("Ebj7911#", "Ebmaj9#11"),
        ("A79b13", "A13b9"),
        ("A79b13b", "A7b9b13"),
        ("D+79#", "D7#5#9"),
        ("F#m7b5/C", "F#m7b5/C"),
        ("C-j7", "CmMaj7"),
        ("Cb-69", "Bm69"),
        ("Eo7", "Edim7"),
    ],
)
def test_a_symbol_is_the_chord_that_it_names(theirs, ours):
    assert read_symbol(theirs) == parse_chord(ours)


def test_an_unknown_symbol_is_named_and_a_mode_goes_by_its_third():
    with pytest.raises(CorpusError, match="C7x"):
        read_symbol("C7x")
    assert [*map(read_key, ["D-dor", "Ab", "D-chrom", ""])] == [parse_key("Dm"), parse_key("Ab"), None, None]
    assert (
        tune_name("So what")
        == tune_name("So What?")
        != tune_name("Vierd Blues")
        == tune_name("Trane's Blues")
    )


def test_onsets_are_exact_and_only_a_real_gap_becomes_a_rest():
    chords = ["NC"] * 4 + ["C-7", "C-7", "F79b", "F79b"]
    beats = [Beat(7, at // 4 - 2, at % 4 + 1, 4, chord, False) for at, chord in enumerate(chords)]
    places = [
        (-2, 1, 1, 1, 0.25),
        (-2, 3, 1, 3, 0.5),
        (-2, 3, 3, 3, 0.9),
        (-2, 4, 2, 2, 0.4),
        (-1, 3, 2, 4, nan),
    ]
    notes = [Played(7, *place, 60, held) for *place, held in places]
    (solo,) = solos_of([About(7, "A Player", "A Tune", "COOL", "")], beats, notes)
    tune = tune_of(solo)
    (passage,) = passages(tune)
    assert (
        write_phrase(passage.phrase) == "[N.C.] C4 . . . (C4 - C4) - C4 | [Cm7] - . . . [F7b9] (. C4 - -) . ."
    )
    assert (passage.first_bar, tune.segments[0].bar, tune.style) == (-2, 0, "Cool")
    assert "estimated" in tune.remark


def test_fetched_solos_are_dealt_under_their_players_names(published, house, tmp_path, capsys):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=published)) as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{mirror.server_port}/"
        with pytest.raises(MiddlehamError, match=r"404.*fetch weimar --from"):
            fetch(Published.WEIMAR, None, url + "gone", tmp_path)
        fetch(Published.WEIMAR, None, url, tmp_path)
        mirror.shutdown()
    shown = capsys.readouterr().out
    assert all(words in shown for words in ("Frieler", "MIT", "ODbL", "15 solos by 3 players"))
    corpus = corpus_in_use(tmp_path, "weimar")
    assert (corpus.kind, corpus.label) == ("weimar", "Weimar Jazz Database")
    for ours, original in zip(corpus.tunes, house.tunes, strict=True):
        onsets = (
            [(note.beat, note.pitch) for bar in one.melody for note in bar.notes] for one in (ours, original)
        )
        assert (ours.key, next(onsets)) == (original.key, next(onsets))
    task = corpus.tasks[0]
    assert "What Player 1 played" in render_chart(task)
    assert Task.from_json(task.to_json()).style == "Cool"
    assert "style" not in house.tasks[0].to_json()
    assert corpus_in_use(tmp_path).kind == "house"

    installed = weimar_path(tmp_path)
    installed.write_bytes(installed.read_bytes()[:-1])
    with pytest.raises(CorpusError, match=r"damaged.*fetch weimar"):
        corpus_in_use(tmp_path, "weimar")


def test_a_changed_or_missing_table_is_named(published, tmp_path):
    assert weimar_install.local_tables(published.parent) == weimar_install.local_tables(published)
    with pytest.raises(InstallError, match=r"wjd_meta\.rda: it does not exist"):
        weimar_install.local_tables(tmp_path)
    (tmp_path / "wjd_meta.rda").write_bytes((published / "wjd_meta.rda").read_bytes() + b"\0")
    with pytest.raises(InstallError, match=r"wjd_meta\.rda: it is not the published file"):
        weimar_install.local_tables(tmp_path)


def test_the_word_weimar_is_a_folder_of_ones_own_only_until_the_database_is_installed(
    published, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MIDDLEHAM_HOME", str(data := tmp_path / "data"))
    Path("plan.toml").write_text('suite = "jazz"\ncorpus = "weimar"')
    with pytest.raises(BadInput, match=r"not installed.*jazz fetch weimar"):
        suite_for(make_plan(Path("plan.toml"), {}, {}))
    Path("weimar").mkdir()
    assert corpus_path("weimar", data) == Path("weimar")
    weimar_install.install_weimar(data, weimar_install.local_tables(published))
    assert (corpus_path("weimar", data), corpus_path("./weimar", data)) == (weimar_path(data), Path("weimar"))
    assert suite_for(make_plan(tmp_path / "plan.toml", {}, {})).folder == "jazz-weimar"


def test_solos_are_installed_only_with_their_tasks_and_no_long_wait_is_silent(
    published, tmp_path, monkeypatch, caplog
):
    def interrupt(*_):
        raise KeyboardInterrupt

    tables, steps = weimar_install.local_tables(published), []
    monkeypatch.setattr("jazz.corpus._SLOW_BYTES", 0)
    with monkeypatch.context() as patch:
        patch.setattr("jazz.lines.making.make_tasks", interrupt)
        with pytest.raises(KeyboardInterrupt):
            weimar_install.install_weimar(tmp_path, tables)
    assert not weimar_path(tmp_path).exists()

    weimar_install.install_weimar(tmp_path, tables, steps.append)
    assert len(steps) == 2
    assert "Making the tasks of lines" in caplog.text
    caplog.clear()
    assert book_in_use(tmp_path).kind == "weimar"
    assert not caplog.text
    corpus_in_use(tmp_path, "weimar")
    assert "Fitting the baselines" in caplog.text

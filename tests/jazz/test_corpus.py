import json
import os
import shutil
import subprocess
import sys

import pytest

from jazz import BASELINES, TOO_SMALL, CorpusError, JazzError, cache, corpus_in_use, load_corpus, reading
from jazz.corpus import HOUSE_BOOK, omnibook_path
from tests.jazz.scores import mxl, solo, write, zipped
from tests.shared_data import CHECKOUT, shared


def test_the_omnibook_gives_the_published_segments(omnibook):
    lines = shared("omnibook/segments.jsonl").read_text(encoding="utf-8").splitlines()
    found = {
        tune.name.split("/")[-1]: {
            "title": tune.title,
            "key": str(tune.key),
            "key_pc": tune.key.tonic,
            "group": tune.group,
            "segments": [
                {"measure": each.bar, "beat": each.beat, "length": each.length}
                | {"root": each.chord.root, "kind": each.chord.kind, "pcs": list(each.pcs)}
                for each in tune.segments
            ],
        }
        for tune in omnibook.tunes
    }
    assert found == {tune.pop("file"): tune for tune in map(json.loads, lines)}
    assert len({task.id for task in omnibook.tasks}) == len(omnibook.tasks) == 259
    assert (omnibook.kind, omnibook.soloist, omnibook.notices) == ("omnibook", "Parker", [])


def test_a_warm_load_is_the_same_and_imports_nothing_heavy(omnibook, omnibook_zip, omnibook_cache):
    warm = load_corpus(omnibook_zip, omnibook_cache)
    assert (warm, warm.baseline_means()) == (omnibook, omnibook.baseline_means())
    script = (
        "import sys, pathlib, jazz; corpus = jazz.load_corpus(sys.argv[1], pathlib.Path(sys.argv[2]));"
        "task = corpus.tasks[0]; jazz.render_result(task, [(0, 4, 7)], corpus.baseline_scores(task));"
        "assert not {'chardet', 'music21', 'numpy', 'pydantic'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, omnibook_zip, omnibook_cache], cwd=CHECKOUT, check=True)


def test_the_house_book_is_model_composed_and_fits_every_baseline(house):
    assert len(house.tunes) >= 14
    assert len({tune.key for tune in house.tunes}) >= 8
    assert (house.kind, house.notices, list(house.baseline_means())) == ("house", [], list(BASELINES))
    assert all(task.model_composed and "model-composed" in task.corpus for task in house.tasks)
    assert "Parker" not in json.dumps([task.to_json() for task in house.tasks])
    pitches = [note[2] for tune in house.tunes for segment in tune.segments for note in segment.notes]
    assert set(pitches) <= set(range(55, 87)), "a slip in an octave has taken a line out of a horn's range"


def test_copied_house_tunes_keep_their_label(tmp_path):
    shutil.copy(HOUSE_BOOK / "cellar_steps.solo", tmp_path)
    assert load_corpus(tmp_path).label.endswith(" (model-composed)")
    assert load_corpus(write(tmp_path, {"mine.xml": solo(1)})).label.endswith(" (partly model-composed)")


def test_a_zip_a_folder_and_any_file_format_give_the_same_corpus(tmp_path):
    one = {"a.xml": solo(1), "b.musicxml": solo(2)}
    other = {"deep/X.MXL": mxl(solo(1)), "y.xml": solo(2).encode("utf-16"), "__MACOSX/._y.xml": "", ".x": ""}
    write(tmp_path, {"packed.zip": zipped(other | {"LICENCE.txt": "Mine"})})
    paths = [write(tmp_path / "one", one), write(tmp_path / "other", other), tmp_path / "packed.zip"]
    corpora = [load_corpus(path) for path in paths]
    assert len({(each.hash, frozenset(task.id for task in each.tasks)) for each in corpora}) == 1
    assert {(each.kind, each.soloist, each.skipped) for each in corpora} == {("own", "the soloist", ())}
    assert len(load_corpus(tmp_path / "other/deep/X.MXL").tasks) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(tmp_path, encoding):
    write(tmp_path, {"a.xml": solo(1, title="Café").encode(encoding)})
    assert load_corpus(tmp_path).tunes[0].title == "Café"


@pytest.mark.parametrize(
    ("title", "declared", "saved"),
    [
        ("Łódź", "ISO-8859-2", "iso8859-2"),
        ("枯葉、秋", "Shift_JIS", "shift_jis"),
        ("Café", "ISO-8859-1", "utf-8"),
        ("Café", "UTF-8", "cp1252"),
        ("Café", "ANSI", "cp1252"),
        ("Cafe", "UTF-16", "utf-8"),
        ("Cafe!", "UTF-16", "utf-8"),
    ],
)
def test_a_declared_encoding_counts_unless_it_is_wrong(tmp_path, title, declared, saved):
    score = solo(1, title=title)
    text = f'<?xml version="1.0" encoding="{declared}"?>{score[score.index("<score-") :]}'
    assert load_corpus(write(tmp_path, {"a.xml": text.encode(saved)})).tunes[0].title == title


def test_a_file_that_is_not_text_is_named(tmp_path):
    corpus = load_corpus(write(tmp_path, {"a.xml": solo(1), "b.solo": bytes(range(256))}))
    assert [str(each) for each in corpus.skipped] == ["b.solo: it is not text"]


def test_unusable_files_are_named_and_the_rest_load(tmp_path):
    members = {"a.xml": solo(1), "copy.mxl": mxl(solo(1)), "empty.xml": "", "page.xml": "<html/>"}
    write(tmp_path, members | {"short.xml": solo(2, 5), "x.pdf": "", "y.zip": "", "z\x1b[2J.solo": "key: H"})
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.xml")
    notices = "\n".join(load_corpus(tmp_path).notices)
    for expected in [
        "copy.mxl: it is the same solo as a.xml",
        "empty.xml: it is empty",
        "loop: it is a link to a folder",
        "page.xml: it is XML but not a MusicXML score",
        "pipe.xml: it is not an ordinary file",
        "short.xml: a task needs 12 chords with three or more different notes; it has 5",
        "x.pdf: it is not MusicXML",
        "y.zip: it is an archive inside the corpus",
        'z.solo: line 1: "H" is not a key',
    ]:
        assert expected in notices


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("absent", "does not exist"),
        ("short.xml", "a task needs 12"),
        ("a.pdf", "not MusicXML"),
        ("", "no task"),
    ],
)
def test_a_corpus_without_tasks_says_why(tmp_path, name, reason):
    write(tmp_path, {"short.xml": solo(1, 11), "a.pdf": "%PDF"})
    with pytest.raises(CorpusError, match=f"(?s)Can't use .*{name}: .*{reason}"):
        load_corpus(tmp_path / name)


def test_takes_of_one_tune_are_too_few_to_learn_from(tmp_path):
    corpus = load_corpus(write(tmp_path, {"Kim_1.xml": solo(1), "Kim (take 2).xml": solo(2)}))
    assert {task.group for task in corpus.tasks} == {"Kim"}
    assert list(corpus.baseline_scores(corpus.tasks[0])) == ["all-twelve", "chord-scale"]
    assert (len(corpus.unfitted), corpus.notices[-1]) == (5, TOO_SMALL)
    assert load_corpus(write(tmp_path, {"Other.xml": solo(3)})).unfitted == ()


def test_another_corpus_has_no_scores_for_a_task(tmp_path, blues):
    with pytest.raises(JazzError, match="not from this corpus"):
        load_corpus(write(tmp_path, {"a.xml": solo(1)})).baseline_scores(blues)


def test_the_cache_follows_content_and_version(tmp_path, monkeypatch):
    folder, store = write(tmp_path / "solos", {"a.xml": solo(1)}), tmp_path / "cache"
    first = load_corpus(folder, store)
    with monkeypatch.context() as patch:
        patch.delattr(reading, "read_tunes")
        assert load_corpus(shutil.copytree(folder, tmp_path / "moved"), store).hash == first.hash
    assert load_corpus(write(folder, {"a.xml": solo(2)}), store).hash != first.hash
    monkeypatch.setattr(cache, "VERSION", cache.VERSION + 1)
    load_corpus(folder, store)
    assert len(list(store.iterdir())) == 3


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-40], lambda data: data.replace(b'"root":0', b'"root":1')],
    ids=["emptied", "cut short", "altered"],
)
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    folder, store = write(tmp_path / "solos", {"a.xml": solo(1)}), tmp_path / "cache"
    first = load_corpus(folder, store)
    [entry] = store.iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    assert (load_corpus(folder, store), entry.read_bytes()) == (first, whole)


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    write(tmp_path, {"a.xml": solo(1), "cache": "a file"})
    assert load_corpus(tmp_path / "a.xml", tmp_path / "cache").tasks


def test_the_corpus_in_use(tmp_path):
    assert corpus_in_use(tmp_path).kind == "house"
    assert corpus_in_use(tmp_path, write(tmp_path / "mine", {"a.xml": solo(1)})).kind == "own"
    for impostor in (b"junk", zipped({"a.xml": solo(1)})):
        omnibook_path(tmp_path).write_bytes(impostor)
        with pytest.raises(CorpusError, match="Run `middleham jazz fetch` again"):
            corpus_in_use(tmp_path)

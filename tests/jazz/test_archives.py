import stat
import struct
import zipfile

import pytest

from jazz import CorpusError, files, load_corpus
from jazz.errors import UnsafeError
from tests.jazz.scores import mxl, solo, write, zipped

GOOD = {"good.xml": solo(1)}
LAUGHS = '<!DOCTYPE a [<!ENTITY x "ha"><!ENTITY y "&x;&x;&x;">]><score-partwise>&y;</score-partwise>'
EXTERNAL = '<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><score-partwise>&x;</score-partwise>'


def load(tmp_path, data, name="corpus.zip"):
    return load_corpus(write(tmp_path, {name: data}) / name)


def link():
    member = zipfile.ZipInfo("link.xml")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


HOSTILE = {
    "traversal": ({"../out.xml": "x"}, "leads outside"),
    "windows traversal": ({"a\\..\\..\\out.xml": "x"}, "leads outside"),
    "absolute": ({"/out.xml": "x"}, "leads outside"),
    "drive": ({"C:\\out.xml": "x"}, "leads outside"),
    "link": ({link(): "secret.txt"}, "holds a link"),
    "bomb": ({"bomb.xml": bytes(files.LARGEST_SCORE + 1)}, "larger than the limit"),
    "entities": ({"a.xml": LAUGHS}, "entities"),
    "external entity": ({"a.xml": EXTERNAL}, "entities"),
    "entities in UTF-16": ({"a.xml": LAUGHS.encode("utf-16")}, "entities"),
}


@pytest.mark.parametrize("case", HOSTILE)
@pytest.mark.parametrize("nested", [False, True], ids=["zip", "mxl in zip"])
def test_a_hostile_archive_is_refused_whole(tmp_path, case, nested):
    members, reason = HOSTILE[case]
    with pytest.raises(UnsafeError, match=reason):
        load(tmp_path, zipped(GOOD | ({"inner.mxl": zipped(members)} if nested else members)))
    assert [path.name for path in tmp_path.iterdir()] == ["corpus.zip"]


def test_in_a_folder_a_hostile_file_is_named_and_the_rest_load(tmp_path):
    corpus = load_corpus(write(tmp_path, GOOD | {"a.xml": LAUGHS, "b.mxl": zipped({"../out.xml": "x"})}))
    assert [each.name for each in corpus.skipped] == ["a.xml", "b.mxl"]
    assert len(corpus.tunes) == 1


def test_an_mxl_inside_an_mxl_is_refused(tmp_path):
    with pytest.raises(UnsafeError, match="another archive"):
        load(tmp_path, zipped({"inner.mxl": mxl(solo(1))}), "outer.mxl")


def test_small_bombs_add_up(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_CORPUS", files.MEGABYTE)
    with pytest.raises(UnsafeError, match="unpacked, the corpus"):
        load(tmp_path, zipped({f"{index}.mxl": mxl(" " * 400_000) for index in range(3)}))


def test_too_many_files_are_refused_in_a_zip_or_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 3)
    many = {f"{index}.xml": "" for index in range(4)}
    with pytest.raises(UnsafeError, match="limit of 3 files"):
        load(tmp_path, zipped(many))
    with pytest.raises(UnsafeError, match="limit of 3 files"):
        load_corpus(write(tmp_path / "folder", many))


def test_a_huge_archive_is_refused_unread(tmp_path):
    with (tmp_path / "huge.zip").open("wb") as file:
        file.truncate(files.LARGEST_ARCHIVE + 1)
    with pytest.raises(UnsafeError, match="limit of 50 MB"):
        load_corpus(tmp_path / "huge.zip")


def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path):
    data = bytearray(zipped(GOOD | {"liar.xml": bytes(1_000_000)}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    assert [str(each) for each in load(tmp_path, data).skipped] == ["liar.xml: it is damaged"]


def test_a_document_type_is_never_opened(tmp_path):
    write(tmp_path, {"score.dtd": '<!ENTITY x "leaked">'})
    doctype = f'<!DOCTYPE score-partwise SYSTEM "{tmp_path / "score.dtd"}">'
    text = solo(1, title="A&x;").replace("<score-partwise>", doctype + "<score-partwise>")
    assert load(tmp_path, text, "a.xml").tunes[0].title == "A"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (zipped(GOOD)[:200], "damaged or incomplete"),
        (b"<html>Not found</html>", "damaged or incomplete"),
        (zipped(GOOD, zipfile.ZIP_BZIP2), "good.xml: it is packed by an unusual method"),
        (zipped({}), "holds no scores"),
    ],
    ids=["cut short", "not a zip", "bzip2", "empty"],
)
def test_a_broken_archive_says_why(tmp_path, data, reason):
    with pytest.raises(CorpusError, match=reason):
        load(tmp_path, data)

import pytest

from tests.golden.stored import load, unpack


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A folder with the released `middleham` package and `examples`."""
    return unpack("release", tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def records(tmp_path_factory):
    """A folder with the record of each golden episode."""
    folder = tmp_path_factory.mktemp("golden-records")
    for name, episode in (load("episodes") | {"on-stage": load("on-stage")}).items():
        if episode["record"]:
            (folder / f"{name}.jsonl").write_text(episode["record"])
    return folder

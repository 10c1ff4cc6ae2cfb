import pytest

from jazz import house_book, load_corpus
from tests.shared_data import shared


@pytest.fixture(scope="session")
def omnibook_zip():
    return shared("omnibook/omnibook_xml.zip")


@pytest.fixture(scope="session")
def omnibook_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("omnibook-cache")


@pytest.fixture(scope="session")
def omnibook(omnibook_zip, omnibook_cache):
    return load_corpus(omnibook_zip, omnibook_cache)


@pytest.fixture(scope="session")
def house():
    return house_book()


@pytest.fixture(scope="session")
def blues(house):
    """A task in F whose chords to come are Am7, D7, Gm7 and C7."""
    return next(task for task in house.tasks if task.title == "Cellar Steps")

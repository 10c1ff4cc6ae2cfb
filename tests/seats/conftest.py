import pytest

from tests.support.processes import serving
from tests.support.toy import toy_installed


@pytest.fixture(scope="module", autouse=True)
def toy(own_home):
    with toy_installed():
        yield


@pytest.fixture(scope="module")
def town(toy, tmp_path_factory):
    """A public server that has the toy game."""
    with serving(tmp_path_factory.mktemp("tables")) as served:
        yield served
        assert "Traceback" not in served.logs()

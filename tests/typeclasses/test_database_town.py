import json
import subprocess
import sys

import pytest

from tests.shared_data import CHECKOUT
from tests.typeclasses.open_town_checks import CHECKS


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contract")
    subprocess.run([sys.executable, "-m", "tests.typeclasses.run_contract", folder], cwd=CHECKOUT, check=True)
    return json.loads((folder / "results.json").read_text())


@pytest.mark.parametrize("name", CHECKS)
def test_contract(results, name):
    assert results[name] == "passed"

"""Published data that the tests read but the repository may not hold."""

import os
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("MIDDLEHAM_TEST_DATA", CHECKOUT.parent / "shared" / "data"))


def shared(name):
    """The path of a data file. Without it the test is skipped, except in CI, where it fails."""
    path = DATA / name
    if not path.exists():
        reason = f"needs the published data at {path} (set MIDDLEHAM_TEST_DATA to its folder)"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return path

"""Checks that this is the release, and makes each part of the material."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import middleham
from tests.shared_data import CHECKOUT

RELEASE = "367943c"
PARTS = ("episodes", "tables", "runs", "reading", "town", "surface")


def git(*args):
    return subprocess.check_output(["git", "-C", CHECKOUT, *args], text=True)


def main(parts):
    is_release = git("rev-parse", "HEAD").startswith(RELEASE) and not git("status", "--porcelain")
    if not (is_release and Path(middleham.__file__).is_relative_to(CHECKOUT)):
        sys.exit(f"the environment must hold an editable install of a clean checkout of {RELEASE}")
    # An empty home has no Omnibook, so jazz deals from the house book.
    os.environ.update(MIDDLEHAM_HOME=str(Path("home").absolute()), NO_PROXY="127.0.0.1")
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))]:
        del os.environ[name]
    for part in parts or PARTS:
        print(f"Making {part}.", file=sys.stderr)
        scratch = Path(part).absolute()
        scratch.mkdir()
        import_module(f"tests.golden.make.{part}").make(scratch)

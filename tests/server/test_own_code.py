"""A mistake in a developer's own command or typeclass stops the start, and is named."""

import os
import shutil

import pytest

from tests.shared_data import CHECKOUT
from tests.support.processes import middleham

IN_A_SET = "\nTownCmdSet.at_cmdset_creation = lambda self: self.ad(Help)\n"


@pytest.mark.parametrize(
    ("file", "code", "error"),
    [
        ("commands/knock.py", "from evennia import Comand\n", "ImportError: cannot import name 'Comand'"),
        ("commands/cmdsets.py", IN_A_SET, "AttributeError: 'TownCmdSet' object has no attribute 'ad'"),
        ("typeclasses/objects.py", "class Shrine(Room)\n", "SyntaxError: expected ':'"),
    ],
)
def test_serve_names_the_file_and_the_error_and_exits(tmp_path, file, code, error):
    game = tmp_path / "game"
    for package in CHECKOUT.glob("*/__init__.py"):
        if package.parent.name != "tests":
            shutil.copytree(package.parent, game / package.parent.name)
    with (game / file).open("a") as source:
        source.write(code)
    line = (game / file).read_text().count("\n")
    options = ("--data", tmp_path / "town", "--telnet-port", 0, "--web-port", 0)
    done = middleham("serve", *options, cwd=game, env=os.environ | {"PYTHONPATH": ""}, timeout=200)
    assert (done.returncode, done.stdout) == (1, "")
    assert f": {file}, line {line}: {error}" in done.stderr

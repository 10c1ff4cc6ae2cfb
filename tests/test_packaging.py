import os
import re
import shutil
import subprocess
import sys
import zipfile

from tests.shared_data import CHECKOUT
from tests.support.processes import middleham
from tests.support.toy import PLUGINS


def test_the_wheel_puts_only_its_own_name_into_site_packages(wheel):
    tops = {name.partition("/")[0].partition("-")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert tops == {"middleham"}


def test_the_wheel_plays_from_a_folder_with_its_own_server_and_agents(installed, tmp_path):
    work = tmp_path / "work"
    (work / "agents").mkdir(parents=True)
    own_files = [work / "server.py", work / "agents" / "__init__.py"]
    for path in own_files:
        path.write_text("raise SystemExit('the user\\'s own module ran')")
    command = installed.middleham
    done = middleham("play", "--data", "../data", command=command, cwd=work, input="guest\nn\n")
    assert done.returncode == 0, done.stderr
    assert "Middleham Main Square" in done.stdout
    assert (tmp_path / "data" / "town.db").exists()
    assert {path for path in work.rglob("*") if path.is_file()} == set(own_files)


def test_a_plug_in_is_imported_and_checked_as_the_docs_say(installed, tmp_path):
    page = (CHECKOUT / "docs" / "rule-sets.md").read_text()
    script = "".join(re.findall(r"(?s)```python\n(from .*?)```", page)) + "test_it_keeps_the_contract()"
    environment = os.environ | {"PYTHONPATH": PLUGINS}
    done = middleham("-c", script, command=[installed.python], cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stderr


def test_importing_the_package_changes_nothing():
    check = "import sys; path = sys.path[:]; from middleham import *; assert sys.path == path"
    check += "; import threading; assert threading.active_count() == 1; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", check], cwd=CHECKOUT, capture_output=True, text=True, check=True
    )
    assert not {"django", "evennia", "litellm", "numpy", "pydantic", "agents", "server", "world"} & set(
        loaded.stdout.split()
    )


def test_run_names_a_python_that_is_too_old(tmp_path):
    for name in ("run", "pyproject.toml", "requirements.txt"):
        shutil.copy(CHECKOUT / name, tmp_path)
    old = tmp_path / "old-python"
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.2\n')
    old.chmod(0o755)
    environment = {"PATH": os.environ["PATH"], "PYTHON": str(old)}
    done = middleham("serve", command=[tmp_path / "run"], cwd=tmp_path, env=environment)
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "needs Python 3.11 or later, and found Python 3.9.2" in done.stderr

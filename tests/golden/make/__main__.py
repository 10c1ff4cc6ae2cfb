"""`python -m tests.golden.make ENVIRONMENT [PART...]`, where the release is installed as editable."""

import subprocess
import sys
import tempfile
from pathlib import Path

# The release's own `tests` package lends its helpers, and gains this folder's `golden`.
_START = """
import pathlib, sys, middleham
sys.path.insert(0, str(pathlib.Path(middleham.__file__).parents[1]))
import tests
tests.__path__.append(sys.argv[1])
from tests.golden.make.parts import main
main(sys.argv[2:])
"""

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    python = Path(sys.argv[1]).absolute() / "bin" / "python"
    command = [python, "-I", "-c", _START, Path(__file__).resolve().parents[2], *sys.argv[2:]]
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(subprocess.run(command, cwd=scratch).returncode)

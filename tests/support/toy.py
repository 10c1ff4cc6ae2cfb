"""Installs the toy game of `plugins/` as a package would: by one entry point, and no edit of the project."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from world import registry

PLUGINS = str(Path(__file__).with_name("plugins"))
TURN_TAKING = str(Path(__file__).with_name("turn_taking"))


@contextmanager
def toy_installed(folder=PLUGINS):
    """In this process, and in those that it starts meanwhile."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, folder])
        patch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
        registry._registered.cache_clear()
        yield
    registry._registered.cache_clear()

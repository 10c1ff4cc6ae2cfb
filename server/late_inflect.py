"""Evennia imports `inflect` as it starts, which takes half of the start. Only stock commands use it."""

import importlib
import sys
from functools import cache
from types import ModuleType
from typing import Any


def postpone_inflect() -> None:
    stand_in = sys.modules["inflect"] = ModuleType("inflect")
    vars(stand_in)["engine"] = _LateEngine


class _LateEngine:
    def __getattr__(self, name: str) -> Any:
        return getattr(_engine(), name)


@cache
def _engine() -> Any:
    del sys.modules["inflect"]
    return importlib.import_module("inflect").engine()

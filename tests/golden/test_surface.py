"""Every released name, signature, subcommand and flag is still there. More may have been added."""

import inspect
from importlib import import_module

import pytest

from tests.golden.stored import assert_same, load
from tests.golden.surface import command_line, members, parameters

SURFACE = load("surface")


def breaks(released, thing, where):
    """The ways in which code that was written for the release could fail today."""
    if released.get("async", False) != inspect.iscoroutinefunction(thing) and released:
        yield f"{where} has gained or lost `async`"
    if released.get("parameters") is not None:
        yield from (
            f"{where}: {what}" for what in call_breaks(released["parameters"], parameters(thing) or [])
        )
    for base in released.get("bases", ()):
        if base not in [one.__name__ for one in thing.__mro__]:
            yield f"{where} is no longer a {base}"
    for name, member in released.get("members", {}).items():
        if name in members(thing):
            yield from breaks(member, getattr(thing, name, None), f"{where}.{name}")
        else:
            yield f"{where}.{name} is gone"


def call_breaks(released, today):
    by_name = {one["name"]: one for one in today}
    for place, was in enumerate(released):
        now = by_name.pop(was["name"], None)
        if now is None:
            yield f"the parameter {was['name']} is gone"
        elif "default" in was and now.get("default") != was["default"]:
            yield f"the default of {was['name']} is no longer {was['default']}"
        elif now["kind"] not in (was["kind"], "POSITIONAL_OR_KEYWORD"):
            yield f"{was['name']} is passed in another way"
        elif was["kind"].startswith("POSITIONAL") and today.index(now) != place:
            yield f"{was['name']} has moved"
    for name, new in by_name.items():
        if "default" not in new and not new["kind"].startswith("VAR"):
            yield f"the new parameter {name} has no default"


@pytest.mark.parametrize("name", SURFACE["modules"])
def test_a_module_keeps_its_names_and_signatures(name):
    module, found = import_module(name), []
    for public, released in SURFACE["modules"][name].items():
        if hasattr(module, public):
            found += breaks(released, getattr(module, public), public)
        else:
            found.append(f"{public} is gone")
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", ["middleham", "jazz"])
def test_a_package_exports_what_it_did(name):
    assert set(SURFACE["modules"][name]) <= set(import_module(name).__all__)


def test_the_environments_are_registered():
    import_module("middleham.gym")
    assert set(SURFACE["environments"]) <= set(import_module("gymnasium").registry)


@pytest.mark.parametrize("words", SURFACE["commands"])
def test_a_command_keeps_its_flags_and_subcommands(words):
    assert_same(SURFACE["commands"][words], command_line(words.split()), f"middleham {words}", may_grow=True)

"""Describes public names and command lines, so that two releases can be compared."""

import inspect
import re

from tests.support.processes import middleham

_PLAIN = (type(None), bool, int, float, str, tuple)


def parameters(thing):
    """Each parameter's name and kind, and its default if it has one. None where there is no signature."""
    try:
        signature = inspect.signature(thing)
    except (TypeError, ValueError):
        return None
    return [
        {"name": one.name, "kind": one.kind.name}
        | ({} if one.default is one.empty else {"default": _shown(one.default)})
        for one in signature.parameters.values()
    ]


def _shown(default):
    return repr(default) if isinstance(default, _PLAIN) else type(default).__name__


def members(cls):
    """A class's attributes, and the fields that it only declares."""
    return {*dir(cls), *(name for base in cls.__mro__ for name in inspect.get_annotations(base))}


def command_line(words):
    """From `--help`: the subcommands, and whether each flag takes a value."""
    done = middleham(*words, "--help")
    assert done.returncode == 0, done.stderr
    options, _, commands = done.stdout.partition("\nOptions:")[2].partition("\nCommands:")
    flags = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)( [^ /])?", options)
    return {
        "flags": {flag: bool(value) for flag, value in flags},
        "commands": dict.fromkeys(re.findall(r"(?m)^  ([a-z][\w-]*)", commands), True),
    }

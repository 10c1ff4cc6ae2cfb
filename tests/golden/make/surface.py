"""The public names and command lines, and a copy of the package and the examples."""

import ast
import inspect
from importlib import import_module

import gymnasium

from tests.golden.make.parts import git
from tests.golden.make.saving import pack, save
from tests.golden.surface import command_line, parameters
from tests.shared_data import CHECKOUT

_PROTOCOLS = ("__enter__", "__exit__", "__aenter__", "__aexit__", "__call__", "__iter__", "__len__")


def make(scratch):
    paths = git("ls-files", "middleham", "examples").split()
    pack("release", {path: (CHECKOUT / path).read_bytes() for path in paths})
    names = {name: import_module(name).__all__ for name in ("middleham", "jazz")}
    names |= {
        f"middleham.{path.stem}": _defined(path) for path in sorted(CHECKOUT.glob("middleham/[!_]*.py"))
    }
    modules = {
        module: {name: _describe(getattr(import_module(module), name)) for name in public}
        for module, public in names.items()
    }
    environments = [name for name, spec in gymnasium.registry.items() if "middleham" in name.lower()]
    save("surface", {"modules": modules, "environments": environments, "commands": dict(_commands([]))})


def _defined(path):
    names = []
    for node in ast.parse(path.read_text()).body:
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        if isinstance(node, ast.Assign | ast.AnnAssign):
            names += [one.id for target in targets for one in ast.walk(target) if isinstance(one, ast.Name)]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.append(node.name)
    return [name for name in names if not name.startswith("_")]


def _is_ours(thing):
    return (getattr(thing, "__module__", None) or "").partition(".")[0] in ("middleham", "jazz")


def _describe(thing):
    if not ((inspect.isclass(thing) or inspect.isroutine(thing)) and _is_ours(thing)):
        return {}
    described = {"parameters": parameters(thing), "async": inspect.iscoroutinefunction(thing)}
    if inspect.isclass(thing):
        own = [name for base in filter(_is_ours, thing.__mro__) for name in (*vars(base), *_fields(base))]
        described["bases"] = [base.__name__ for base in thing.__mro__ if issubclass(base, Exception)]
        described["members"] = {
            name: _describe(getattr(thing, name, None))
            for name in own
            if not name.startswith("_") or name in _PROTOCOLS
        }
    return described


def _fields(cls):
    return inspect.get_annotations(cls)


def _commands(words):
    yield " ".join(words), (found := command_line(words))
    for name in found["commands"]:
        yield from _commands([*words, name])

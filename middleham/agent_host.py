"""Runs a user's Python agent over the JSON-lines protocol: `python -P agent_host.py FILE NAME [--check]`.

It is run by its path and imports the package late, so that it decides what is on `sys.path`.
"""

import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

PACKAGE = Path(__file__).resolve().parent


def main(file: str, name: str, *flags: str) -> None:
    observations, moves = _take_standard_streams()
    _import_package()
    sys.argv = [file]
    found = getattr(_load(Path(file).absolute()), name, None)
    if found is None:
        sys.exit(f"{file} has no {name}")
    if not callable(getattr(found, "act", None if inspect.isclass(found) else found)):
        sys.exit(f"{name} needs a method act(self, observation), or to be such a function")
    if "--check" in flags:
        # Threads that the file has started need not be waited for.
        os._exit(0)
    _play(found() if inspect.isclass(found) else found, observations, moves)


def _take_standard_streams() -> tuple[TextIO, TextIO]:
    """Whatever the agent or its libraries print goes to standard error, and they read no input."""
    observations = os.fdopen(os.dup(0), encoding="utf-8")
    moves = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return observations, moves


def _import_package() -> None:
    """In a checkout the game's folders lie beside the package, so that folder must be off the path."""
    spec = importlib.machinery.PathFinder.find_spec(PACKAGE.name, [str(PACKAGE.parent)])
    assert spec
    assert spec.loader
    sys.path[:] = [folder for folder in sys.path if not _holds_the_game(Path(folder))]
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])


def _holds_the_game(folder: Path) -> bool:
    return folder.resolve() == (PACKAGE / "game" if (PACKAGE / "game").is_dir() else PACKAGE.parent)


def _load(file: Path) -> ModuleType:
    """As a member of its package if it is in one. Its neighbours and the working folder can be imported."""
    root, parts = file.parent, [] if file.stem == "__init__" else [file.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, parts = root.parent, [root.name, *parts]
    sys.path[:0] = [str(folder) for folder in (root, Path.cwd()) if not _holds_the_game(folder)]
    if not _holds_the_game(file.parent):
        sys.path.append(str(file.parent))
    if root != file.parent and not _holds_the_game(root) and parts[0] not in sys.modules:
        return importlib.import_module(".".join(parts))
    name = file.stem if file.stem.isidentifier() and file.stem not in sys.modules else "own_agent"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec
    assert spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _play(agent: Any, observations: TextIO, moves: TextIO) -> None:
    import asyncio

    from middleham.observation import Observation

    async def awaited(result: Any) -> Any:
        return await result

    def call(method: Callable[[Observation], Any], observation: Observation) -> Any:
        result = method(observation)
        return runner.run(awaited(result)) if inspect.isawaitable(result) else result

    with asyncio.Runner() as runner:
        for message in map(json.loads, observations):
            fields = ("text", "state", "outcome", "scores", "out_of_turns")
            observation = Observation(**{name: message[name] for name in fields if name in message})
            if not observation.done:
                line = call(getattr(agent, "act", agent), observation)
                if not isinstance(line, str):
                    sys.exit(f"act must return the line to type, and returned {line!r:.100}")
                print(json.dumps({"line": line}), file=moves, flush=True)
            elif hasattr(agent, "finish"):
                call(agent.finish, observation)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The files that a report or an export writes: whole or not at all, and never over what it reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from middleham.errors import BadInput, MiddlehamError
from middleham.files import write_whole
from middleham.records import is_record
from scoring.report.sources import RUN_FILE

_FIRST_BYTES = 200
_RUN_PARTS = ("episodes", "errors", "attempts", "journal", "audits")


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path}: this is not a file: name one to write to")
        if path.resolve() in taken:
            raise BadInput(f"{path}: that would overwrite a file that it reads or writes: use another name")
        if _is_a_result(path):
            raise BadInput(f"{path}: that would overwrite a record, or be part of a run: use another name")
        taken.add(path.resolve())


def _is_a_result(path: Path) -> bool:
    folder = path.resolve().parent
    if path.suffix.lower() == ".jsonl" and folder.name in _RUN_PARTS and (folder.parent / RUN_FILE).is_file():
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_FIRST_BYTES).decode(errors="ignore").replace("\0", "")
    return path.name == RUN_FILE or is_record(start) or '"middleham-journal"' in start


def write_output(path: Path, parts: Iterable[str | bytes]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, parts)
    except OSError as error:
        raise MiddlehamError(f"{path}: can't be written ({error.strerror})") from None

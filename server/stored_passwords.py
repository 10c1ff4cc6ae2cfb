"""Looks once through a town's records for the passwords that the first release stored, to tell its host."""

import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from middleham.files import write_whole
from middleham.record_passwords import logins_in
from middleham.records import Record
from server.data_folder import DataFolder

_NAMES_SHOWN = 20


def tell_of_stored_passwords(data: DataFolder, tell: Callable[[str], None]) -> None:
    """Does nothing if the list has been made. A search that is cut short is done again at the next start."""
    listing = data.stored_passwords
    if listing.exists():
        return
    found: dict[str, list[str]] = defaultdict(list)
    for path in sorted(data.records.glob("*.jsonl")):
        for name in _whose(path):
            found[name].append(path.name)
    if count := len({record for records in found.values() for record in records}):
        names = sorted(found)
        more = f" and {len(names) - _NAMES_SHOWN} more" if names[_NAMES_SHOWN:] else ""
        tell(
            f"{count} stored {'record holds' if count == 1 else 'records hold'} a password that was typed in "
            f"an episode, by: {', '.join(names[:_NAMES_SHOWN])}{more}. Middleham now hides them, but the "
            "files and their backups are unchanged, and a finished one was public. Tell those players. "
            f"The list is in {listing}."
        )
    with suppress(OSError):
        write_whole(listing, json.dumps({"version": 1, "records": found}, indent=1))


def _whose(path: Path) -> set[str]:
    """The record may be unfinished or torn, so each line is read by itself."""
    entries = []
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, RecursionError):
                entries.append(json.loads(line))
    header, *turns = [entry for entry in entries if isinstance(entry, dict)] or [{}]
    player = header.get("player")
    typist = str(player.get("name")) if isinstance(player, dict) else "anonymous"
    return {login.name or typist for login in logins_in(Record(header, turns))}

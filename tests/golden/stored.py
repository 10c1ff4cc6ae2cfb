"""Reads the golden material, and compares today's output with it."""

import json
import lzma
import math
import tarfile
from functools import cache
from pathlib import Path

MATERIAL = Path(__file__).parent / "material"
# Stands in the material for the stub's URL, whose port is never the same twice.
STUB_URL = "http://stub.invalid/v1"
# And for the folder that a run was made in.
FOLDER = "/FOLDER"


@cache
def load(name):
    return json.loads(lzma.decompress((MATERIAL / f"{name}.json.xz").read_bytes()))


def unpack(name, folder):
    with tarfile.open(MATERIAL / f"{name}.tar.xz") as archive:
        for member in archive:
            path = folder / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    return folder


def entries(record):
    """A record's text as data, less what the clock and the installation decide."""
    header, *rest = map(json.loads, record.splitlines())
    header |= {"id": bool(header["id"]), "started": bool(header["started"])}
    header["versions"] = dict.fromkeys(header["versions"])
    for entry in rest:
        for call in entry.get("calls", ()):
            call["latency"] = call["latency"] >= 0
    return [header, *rest]


def assert_same(released, today, where, may_grow=False):
    """Names the first difference. With `may_grow`, today's objects may have more keys."""
    __tracebackhide__ = True
    if difference := next(differences(released, today, where, may_grow), None):
        raise AssertionError(difference)


def differences(released, today, where, may_grow=False):
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key in today:
                yield from differences(value, today[key], f"{where}.{key}", may_grow)
            else:
                yield f"{where}.{key} is missing"
        yield from (f"{where}.{key} is new" for key in today if key not in released and not may_grow)
    elif isinstance(released, list) and isinstance(today, list):
        for index, pair in enumerate(zip(released, today, strict=False)):
            yield from differences(*pair, f"{where}[{index}]", may_grow)
        if len(released) != len(today):
            yield f"{where} had {len(released)} entries, and has {len(today)}"
    elif type(released) is not type(today) or not _equal(released, today):
        yield f"{where} differs.\nReleased: {released!r}\nToday:    {today!r}"


def _equal(released, today):
    # Python 3.12 sums floats more exactly than 3.11 does.
    return math.isclose(released, today, abs_tol=1e-9) if isinstance(released, float) else released == today

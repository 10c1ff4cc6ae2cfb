"""Gives a fuzzer's bytes to a parser, as text or as a file."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def as_text(data: bytes) -> str:
    return data.decode(errors="replace")


@contextmanager
def as_file(name: str, data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(data)
        yield path

"""Writes the material, with no trace of where it was made."""

import io
import json
import lzma
import sys
import tarfile
from pathlib import Path

from tests.golden.stored import MATERIAL
from tests.shared_data import CHECKOUT


def save(name, data):
    _write(f"{name}.json.xz", json.dumps(data, indent=1).encode())


def pack(name, files):
    """`files` holds each file's bytes by its relative path."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path, content in sorted(files.items()):
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    _write(f"{name}.tar.xz", packed.getvalue())


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _write(name, content):
    for local in (CHECKOUT, Path.cwd(), sys.prefix):
        assert str(local).encode() not in content, f"{name} holds the path {local}"
    (MATERIAL / name).write_bytes(lzma.compress(content))

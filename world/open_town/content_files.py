"""Reads one of the open town's TOML files into its model."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from middleham.errors import Mistakes
from middleham.files import read_toml

Shape = TypeVar("Shape")
MISSING = "this key is missing"
_CAUSES = {"missing": MISSING, "extra_forbidden": "there is no such key: check its spelling"}


def read_content(path: Path, shape: type[Shape]) -> Shape:
    """Raises `BadInput` with the file, the key and the cause of each mistake."""
    try:
        return TypeAdapter(shape).validate_python(read_toml(path, composed=True))
    except ValidationError as error:
        lines = []
        for found in error.errors():
            key = ".".join(str(part) for part in found["loc"] if part != "[key]")
            cause = _CAUSES.get(found["type"]) or found["msg"].removeprefix("Value error, ")
            lines.append(f"{path}: {key}: {cause}")
        raise Mistakes(lines) from None

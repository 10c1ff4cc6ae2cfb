"""JSON for what every turn writes and reads. msgspec is several times as fast as the standard library.

It refuses lone surrogates, which a model's reply may hold, and NumPy's numbers. Those take the slow way.
"""

import json
from typing import Any

import msgspec

_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder().decode
_ASCII = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def dumps(value: Any) -> bytes:
    """Compact, and in printable ASCII alone."""
    try:
        data = _encode(value)
        if data.isascii() and 0x7F not in data:
            return data
    except (TypeError, ValueError):
        pass
    return _ASCII.encode(value).encode()


def loads(text: str | bytes) -> Any:
    """As `json.loads`, with the same errors."""
    try:
        return _decode(text)
    except (msgspec.DecodeError, ValueError):
        return json.loads(text)

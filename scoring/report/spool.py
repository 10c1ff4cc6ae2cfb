"""Keeps transcripts on disk until the page is written, so that memory doesn't grow with them."""

import base64
import os
import zlib
from typing import IO

from middleham import fast_json
from middleham.records import Entry


class Spool:
    """Each transcript is packed by itself, so that the page unpacks only the one that is opened."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._places: dict[str, tuple[int, int]] = {}

    def __contains__(self, identity: str) -> bool:
        return identity in self._places

    def keep(self, identity: str, transcript: Entry) -> None:
        packed = zlib.compress(fast_json.dumps(transcript))
        self._places[identity] = (self._scratch.seek(0, os.SEEK_END), len(packed))
        self._scratch.write(packed)

    def packed(self, identity: str) -> str:
        """The transcript's JSON, deflated and in base64."""
        start, size = self._places[identity]
        self._scratch.seek(start)
        return base64.b64encode(self._scratch.read(size)).decode()

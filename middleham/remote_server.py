"""A private server on another machine, which `middleham serve-training` runs."""

import hashlib
import os
import ssl
from functools import lru_cache
from pathlib import Path

from middleham.connection import Connection
from middleham.errors import BadInput
from middleham.files import read_text
from middleham.private_server import PrivateServer, StrPath
from middleham.wire import Address

KEY_VARIABLE = "MIDDLEHAM_TRAINING_KEY"


def token_in(key_file: Path) -> str:
    """The owner's token follows from the key, so that one file is all that a trainer needs."""
    token = hashlib.sha256("".join(read_text(key_file).split()).encode()).hexdigest()
    _context(key_file, token)
    return token


@lru_cache(maxsize=8)
def _context(key_file: Path, token: str) -> ssl.SSLContext:
    """Each end shows the one certificate, and trusts no other. So the host's name adds nothing.

    `token` is there for the cache, since the file may change.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    try:
        context.load_cert_chain(key_file, password="")
        context.load_verify_locations(key_file)
    except OSError:
        raise BadInput(
            f"{key_file} is not a key that `middleham serve-training` wrote: copy it again"
        ) from None
    return context


class RemoteServer(PrivateServer):
    """It stands wherever a `PrivateServer` does. `key` is that server's key file.

    Without it, the variable `MIDDLEHAM_TRAINING_KEY` names the file. Closing this leaves the server running.
    """

    def __init__(self, address: str, key: StrPath | None = None) -> None:
        self.address = str(Address.parse(address))
        if not (key := key or os.environ.get(KEY_VARIABLE)):
            raise BadInput(
                f"playing on {self.address} needs the key file of its `middleham serve-training`: "
                f"set {KEY_VARIABLE} to its path"
            )
        self._key_file = Path(key).expanduser().absolute()
        self.token = token_in(self._key_file)
        self._process = self._stop = self._objective = None
        self._owner = 0

    def __repr__(self) -> str:
        return f"<RemoteServer on {self.address}>"

    async def _connect(self) -> Connection:
        return await Connection.open(Address.parse(self.address), _context(self._key_file, self.token))

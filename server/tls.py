"""Checks the certificate for telnet over TLS, before anything is started."""

import ssl
from pathlib import Path

from pydantic import BaseModel

from middleham.errors import BadInput


class Tls(BaseModel):
    port: int
    chain: Path
    key: Path

    def check(self) -> None:
        for path in (self.chain, self.key):
            try:
                path.read_bytes()
            except OSError as error:
                raise BadInput(f"{path}: can't be read ({error.strerror})") from None
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.chain, self.key, password="")
        except OSError:
            raise BadInput(
                f"{self.chain} and {self.key} are not a PEM certificate and its own key, with no passphrase"
            ) from None

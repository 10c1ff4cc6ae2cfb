"""The certificate for telnet over TLS, which is checked before anything is started."""

import ssl
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from middleham.errors import BadInput
from middleham.files import write_whole


class Tls(BaseModel):
    port: int
    chain: Path
    key: Path
    # Whether a client must show this same certificate.
    clients_need_it: bool = False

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


def write_shared_key(path: Path) -> None:
    """A new key and its certificate, in one file that only its owner can read."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=middleham")
    # It is never out of date, whatever the two machines' clocks say.
    since, until = datetime(2000, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)
    unsigned = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), since, until
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    try:
        write_whole(path, unsigned.sign(key, hashes.SHA256()).public_bytes(pem) + private, 0o600)
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from None

"""The names and limits that server and client agree on. `docs/protocol.md` describes the messages."""

from typing import NamedTuple

from middleham.errors import BadInput
from middleham.text import shorten

PROTOCOL = 1
MAX_LINE = 4000
# In bytes. It may hold a model's whole reply, or a record.
MAX_OWNERS_MESSAGE = 4_000_000
# At a table, its reply comes when it is the seat's move.
WAIT_LINE = "table wait"

# From the server.
REPLY = "Middleham.Reply"
NOTICE = "Middleham.Notice"
JUDGE = "Middleham.Judge"
# From the client.
HELLO = "Middleham.Hello"
SIGNAL = "Middleham.Signal"
ASK = "Middleham.Ask"
# Between a private server and its owner, both ways: the messages of many channels.
BATCH = "Middleham.Batch"
BATCH_START = f"{BATCH} ".encode()


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, _, port = text.strip().rpartition(":")
        if not (host and port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 65536):
            raise BadInput(f"'{shorten(text, 60)}' is no address: write HOST:PORT, such as 127.0.0.1:4000")
        return cls(host.strip("[]"), int(port))

"""A bare socket, as a person's client is. It shares no code with the product."""

import json
import re
import socket

_TELNET = re.compile(rb"\xff\xfa.*?\xff\xf0|\xff[\xfb-\xfe].|\xff[\xf1-\xf9]", re.DOTALL)
_PROMPT = re.compile(r"(?m)^(turn \d+/\d+|\d+ left|[a-z ]+\d?/?\d?)?> ")


class TelnetClient:
    def __init__(self, address, wrap=lambda plain: plain, source=None):
        """`source` is another loopback address to come from, since limits count by address."""
        self.socket = wrap(socket.create_connection(address, 60, source and (source, 0)))
        self.raw = b""
        self._read_to = 0
        self.greeting = self.reply()

    def send(self, line):
        self.socket.sendall((line if isinstance(line, bytes) else line.encode()) + b"\r\n")

    def type(self, line):
        """The reply, after any news that came before it, with its prompt."""
        self.send(line)
        return self.reply()

    def reply(self):
        return self.until(_PROMPT)

    def until(self, pattern):
        while True:
            text = _TELNET.sub(b"", self.raw).decode(errors="ignore").replace("\r\n", "\n")[self._read_to :]
            if found := re.search(pattern, text):
                self._read_to += found.end()
                return text[: found.end()]
            data = self.socket.recv(65536)
            assert data, f"the connection closed after {text!r}"
            self.raw += data

    def gmcp(self, name, body):
        self.socket.sendall(b"\xff\xfa\xc9" + f"{name} {json.dumps(body)}".encode() + b"\xff\xf0")

    def quit(self):
        """Returns once the server has dealt with the leaving."""
        self.send("quit")
        self.wait_closed()

    def wait_closed(self):
        while data := self.socket.recv(65536):
            self.raw += data
        self.socket.close()

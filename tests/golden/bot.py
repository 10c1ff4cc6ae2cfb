"""A player that speaks the documented wire protocol, and shares no code with the product."""

import json
import re
import socket

_FRAME = re.compile(rb"\xff\xfa\xc9Middleham\.(Reply|Notice) (.*?)\xff\xf0", re.DOTALL)
_TELNET = re.compile(rb"\xff\xfa.*?\xff\xf0|\xff[\xfb-\xfe].|\xff.", re.DOTALL)
RECORD_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{12}")
# Lists of what a server offers, which grow.
_CHOICES = re.compile(r"\n  episode start \w+ rules=.*|(?<='nonesuch'): choose .*", re.DOTALL)


class Bot:
    def __init__(self, address):
        self.socket = socket.create_connection(address, 60)
        self.socket.sendall(b"\xff\xfd\xc9")
        self._unread = b""
        self._reply()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def type(self, line):
        """The reply's text with its prompt. Its state is left in `state`."""
        self.socket.sendall(line.encode() + b"\r\n")
        return self._reply()

    def exchange(self, line):
        """The line and its reply, less all that may differ between two servers."""
        text = _CHOICES.sub("", RECORD_NAME.sub("NAME", self.type(line)))
        state = self.state | ({"record": True} if "record" in self.state else {})
        return {"line": line, "text": text, "state": state}

    def _reply(self):
        while True:
            while not (frame := _FRAME.search(self._unread)):
                data = self.socket.recv(65536)
                assert data, "the server closed the connection"
                self._unread += data
            text, self._unread = self._unread[: frame.start()], self._unread[frame.end() :]
            if frame[1] == b"Reply":
                self.state = json.loads(frame[2])
                return _TELNET.sub(b"", text).decode().replace("\r\n", "\n")


def converse(address, lines):
    """Types the lines on a new connection. Gives the exchanges, and the record if the last brought one."""
    with Bot(address) as bot:
        return [bot.exchange(line) for line in lines], bot.state.get("record")

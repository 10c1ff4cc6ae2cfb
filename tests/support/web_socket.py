"""A bare websocket client, which shares no code with the product."""

import json
import socket
import struct


class WebSocketClient:
    def __init__(self, address):
        self.socket = socket.create_connection(address, timeout=60)
        self._stream = self.socket.makefile("rb")
        self.heard = ""
        self.socket.sendall(
            f"GET /ws HTTP/1.1\r\nHost: {address}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        assert b" 101 " in self._stream.readline()
        while self._stream.readline().strip():
            pass
        self.greeting = self.reply()

    def ask(self, message):
        payload = json.dumps(message).encode()
        size = (
            struct.pack(">B", 128 + len(payload))
            if len(payload) < 126
            else struct.pack(">BH", 254, len(payload))
        )
        self.socket.sendall(b"\x81" + size + bytes(4) + payload)
        return self.reply()

    def hello(self, token=None, tab="first", **more):
        return self.ask({"tab": tab, "token": token, **more})

    def type(self, line):
        return self.ask({"line": line})

    def reply(self, wanted="reply"):
        while True:
            kind, size = self._stream.read(2)
            size = int.from_bytes(self._stream.read({126: 2, 127: 8}[size])) if size > 125 else size
            payload = self._stream.read(size)
            if kind == 0x81:
                self.heard += payload.decode()
                if (message := json.loads(payload))["type"] == wanted:
                    return message

    def close(self):
        self._stream.close()
        self.socket.close()

"""A bot with nothing but a socket. Start `middleham serve`, then: python socket_bot.py 127.0.0.1:4000"""

import json
import socket
import sys

DO_GMCP, START, END = b"\xff\xfd\xc9", b"\xff\xfa\xc9", b"\xff\xf0"


def replies(connection):
    """Each reply's text and state."""
    received = b""
    while data := connection.recv(65536):
        received += data
        while END in received:
            piece, _, received = received.partition(END)
            text, _, message = piece.rpartition(START)
            name, _, body = message.decode().partition(" ")
            if name == "Middleham.Reply":
                # The last line is the prompt.
                yield text.rpartition(b"\r\n")[0].decode(errors="ignore"), json.loads(body)


host, _, port = sys.argv[1].rpartition(":")
with socket.create_connection((host, int(port))) as connection:
    incoming = replies(connection)

    def send(data):
        connection.sendall(data)
        return next(incoming)

    send(DO_GMCP)
    send(START + b'Middleham.Hello {"agent": "socket bot"}' + END)
    text, state = send(b"episode start gain_watch_trust\r\n")
    while "record" not in state:
        exits = state["episode"]["room"]["exits"]
        text, state = send(f"go {exits[state['episode']['turns'] % len(exits)]}\r\n".encode())
    print(text)
    with open("socket_bot.jsonl", "w") as file:  # noqa: PTH123
        file.write(state["record"])

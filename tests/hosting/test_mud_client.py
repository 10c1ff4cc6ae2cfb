import fcntl
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import termios

import pytest

TINTIN = shutil.which("tt++", path=f"{os.environ['PATH']}:/usr/games")
ESCAPE = re.compile(r"\x1b[\[(][\d;?]*[a-zA-Z]|\x1b[=>78]")


@pytest.mark.skipif(not TINTIN, reason="needs tintin++")
def test_tintin_gets_colour_and_its_own_width(town, tmp_path):
    terminal, its_end = pty.openpty()
    fcntl.ioctl(its_end, termios.TIOCSWINSZ, struct.pack("4H", 40, 50, 0, 0))
    (tmp_path / "start.tin").write_text(
        f"#config wordwrap off\n#session town {town.address.host} {town.address.port}\n"
    )

    def until(words):
        shown = b""
        while words not in ESCAPE.sub("", shown.decode(errors="ignore")):
            assert select.select([terminal], [], [], 60)[0], shown
            shown += os.read(terminal, 65536)
        return shown.decode(errors="ignore")

    def typed(line, words):
        os.write(terminal, f"{line}\r".encode())
        return until(words)

    environment = os.environ | {"HOME": str(tmp_path), "TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
    with subprocess.Popen(
        [TINTIN, "start.tin"], cwd=tmp_path, env=environment, start_new_session=True, **streams
    ) as client:
        try:
            until("learn more")
            typed("guest", "Exits:")
            square = typed("n", "Exits:")
            assert re.search(r"\x1b\[1;33m.*Main Square", square)
            assert 35 < max(map(len, re.split(r"[\r\n]", ESCAPE.sub("", square)))) < 50
            typed("map", "[@@]")
            typed("quit", "Farewell")
        finally:
            client.kill()
    os.close(terminal)
    os.close(its_end)

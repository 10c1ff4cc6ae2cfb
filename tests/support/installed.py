"""The wheel, in a virtual environment that has no sight of the checkout."""

import compileall
import sysconfig
import venv
import zipfile

# Every Python process of the environment notes where it connects, and is refused anywhere but loopback.
_GUARD = """\
import sys

def guard(event, args):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and isinstance(args[1], tuple)):
        host = args[0] if event == "socket.getaddrinfo" else args[1][0]
        host = host.decode() if isinstance(host, bytes) else host
        with open({log!r}, "a") as log:
            print(host, file=log)
        if host != "127.0.0.1":
            raise OSError(f"the tests allow no connection to {{host}}")

sys.addaudithook(guard)
"""


class Installed:
    def __init__(self, wheel, folder):
        venv.create(folder, symlinks=True)
        self.packages = next((folder / "lib").glob("python*/site-packages"))
        zipfile.ZipFile(wheel).extractall(self.packages)
        # As pip does. Where Python may write no bytecode, every process would compile the game again.
        compileall.compile_dir(self.packages, quiet=1)
        self._log = folder / "connections"
        self._log.touch()
        (self.packages / "network_guard.py").write_text(_GUARD.format(log=str(self._log)))
        # The dependencies are borrowed by path, which leaves out the checkout's editable install.
        (self.packages / "borrowed.pth").write_text(
            f"{sysconfig.get_path('purelib')}\nimport network_guard\n"
        )
        self.python = folder / "bin" / "python"
        self.middleham = (self.python, "-m", "middleham")

    def hosts_reached(self):
        """Since this was last asked."""
        hosts = set(self._log.read_text().split())
        self._log.write_text("")
        return hosts

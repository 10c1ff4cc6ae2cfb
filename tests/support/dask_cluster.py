"""A real Dask scheduler and workers on loopback, started as their users start them."""

import json
import os
import subprocess
import sys
import sysconfig
from contextlib import suppress

import psutil
from distributed import Client

from tests.support.processes import alive, wait_until

ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class DaskCluster:
    """Its processes see the dependencies, and Middleham only where a worker is given its own copy."""

    def __init__(self, folder):
        self.folder, self.workers = folder, []
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", folder, "--port", 0, "--scheduler-file", card)
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        self.address = json.loads(card.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def add_workers(self, *installations, **variables):
        for installation in installations:
            home = self.folder / f"worker-{len(list(self.folder.glob('worker-*')))}"
            (home / "agents").mkdir(parents=True)
            for own_module in (home / "server.py", home / "agents" / "__init__.py"):
                own_module.write_text("raise SystemExit('a module of the cluster\\'s owner ran')")
            options = (self.address, "--no-nanny", "--nthreads", 1, "--local-directory", home)
            self.workers.append(self._start("worker", home, *options, package=installation, **variables))
        self._await_workers()

    def remove_workers(self):
        while self.workers:
            (worker := self.workers.pop()).kill()
            worker.wait()
        self._await_workers()

    def children(self):
        return [
            child
            for worker in self.workers
            if worker.poll() is None
            for child in psutil.Process(worker.pid).children(recursive=True)
            if alive(child)
        ]

    def logs(self):
        return "".join(path.read_text() for path in self.folder.rglob("dask.log"))

    def close(self):
        with suppress(Exception):
            self.client.close()
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def _await_workers(self):
        wait_until(lambda: len(self.client.nthreads()) == sum(each.poll() is None for each in self.workers))

    def _start(self, role, home, *options, package=None, **variables):
        path = os.pathsep.join(filter(None, (package and str(package), sysconfig.get_path("purelib"))))
        # Without `site`, a checkout's editable install is out of sight.
        command = (sys.executable, "-S", "-m", f"distributed.cli.dask_{role}", *ON_LOOPBACK, *options)
        with (home / "dask.log").open("w") as log:
            return subprocess.Popen(
                list(map(str, command)),
                cwd=home,
                env=os.environ | {"PYTHONPATH": path, **variables},
                stdout=log,
                stderr=log,
            )

"""A Dask cluster on this machine: a scheduler in this process, and workers that end when it does."""

import asyncio
import logging
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import dask.config
from distributed import Scheduler, Security, Worker

from middleham._cluster import STOP_SECONDS, game_command
from middleham.errors import MiddlehamError

# With any host left out, Dask listens on every interface, or looks for a route to a public address.
_LOOPBACK = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
}


def silence_dask() -> None:
    """It logs tracebacks for what the run says in a line."""
    # Several of its loggers have handlers of their own.
    for name in {"distributed", "tornado", *logging.root.manager.loggerDict}:
        if name.partition(".")[0] in ("distributed", "tornado"):
            logging.getLogger(name).handlers = [logging.NullHandler()]
            logging.getLogger(name).propagate = False
    warnings.filterwarnings("ignore", module="distributed")


@asynccontextmanager
async def local_cluster(size: int) -> AsyncIterator[tuple[str, Security]]:
    """Gives the scheduler's address, and a throwaway certificate.

    Whoever can reach a Dask port can run code through it, so other users of this machine are kept out by TLS.
    """
    security = Security.temporary()
    async with AsyncExitStack() as stack:
        stack.enter_context(dask.config.set(_SETTINGS))
        scheduler = await stack.enter_async_context(Scheduler(protocol="tls", security=security, **_LOOPBACK))
        scheduler.http_server.stop()
        workers: list[subprocess.Popen[bytes]] = []
        stack.push_async_callback(_stop, workers)
        for _ in range(size):
            # In a session of its own, a worker doesn't see Ctrl-C, and its calls in flight get to come back.
            worker = subprocess.Popen(
                game_command(__name__), stdin=subprocess.PIPE, stdout=sys.__stderr__, start_new_session=True
            )
            workers.append(worker)
            assert worker.stdin
            pickle.dump((scheduler.address, security), worker.stdin)
            worker.stdin.flush()
        while len(scheduler.workers) < size:
            if any(worker.poll() is not None for worker in workers):
                raise MiddlehamError("a worker ended as it was starting")
            await asyncio.sleep(0.05)
        yield scheduler.address, security


async def _stop(workers: "list[subprocess.Popen[bytes]]") -> None:
    for worker in workers:
        assert worker.stdin
        with suppress(BrokenPipeError):
            worker.stdin.close()
    for worker in workers:
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(worker.wait, STOP_SECONDS)
        worker.kill()
        worker.wait()


def main() -> None:
    """One worker, until its input ends."""
    silence_dask()
    address, security = pickle.load(sys.stdin.buffer)
    with dask.config.set(_SETTINGS):
        asyncio.run(_work(address, security, tempfile.mkdtemp(prefix="middleham-")))


async def _work(address: str, security: Security, folder: str) -> None:
    async def join() -> None:
        worker = await Worker(
            address, security=security, nthreads=1, memory_limit=0, local_directory=folder, **_LOOPBACK
        )
        worker.http_server.stop()

    joining = asyncio.create_task(join())
    dismissed = asyncio.create_task(asyncio.to_thread(sys.stdin.buffer.read))
    await asyncio.wait([joining, dismissed], return_when=asyncio.FIRST_COMPLETED)
    if joining.done() and (error := joining.exception()):
        print(f"middleham: a worker could not start: {error}", file=sys.stderr)
    else:
        await dismissed
    shutil.rmtree(folder, ignore_errors=True)
    # An orderly close would wait for a scheduler that may have been killed.
    os._exit(0)

"""The task that a Dask worker runs for `middleham bench`.

The game's folders have common names, and a Dask worker may be shared. So the game runs in a child process,
and this task only carries bytes between that child and two queues on the scheduler.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from distributed import Queue, get_worker, secede

BEAT_SECONDS = 2.0
SILENT_SECONDS = 60.0
# Messages wait this long for company, since a trip through the scheduler costs the same for one or many.
GATHER_SECONDS = 0.005
STOP_SECONDS = 25.0
_TICK = 0.25


def game_command(module: str) -> list[str]:
    """Runs a game module's `main` in the current folder, without importing anything from there."""
    package = Path(__file__).resolve().parent
    game = package / "game" if (package / "game").is_dir() else package.parent
    code = f"import sys; sys.path.insert(0, sys.argv.pop()); from {module} import main; main()"
    return [sys.executable, "-P", "-c", code, str(game)]


def relay(orders_name: str, reports_name: str) -> None:
    """Ends with the child, or when the run says so, is killed, or falls silent. None ends a queue."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    orders, reports = Queue(orders_name), Queue(reports_name)
    # The task lasts as long as the run, and must not hold one of the worker's threads.
    secede()
    child = subprocess.Popen(
        game_command("harness.cluster.worker"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    silence = 0.0

    def pass_orders() -> None:
        nonlocal silence
        assert child.stdin
        with suppress(Exception):
            while (data := orders.get()) is not None:
                silence = 0.0
                child.stdin.write(data)
                child.stdin.flush()

    def pass_reports() -> None:
        assert child.stdout
        with suppress(Exception):
            while data := os.read(child.stdout.fileno(), 2**20):
                reports.put(data)
                time.sleep(GATHER_SECONDS)

    pumps = [threading.Thread(target=pump, daemon=True) for pump in (pass_orders, pass_reports)]
    for pump in pumps:
        pump.start()
    try:
        while all(pump.is_alive() for pump in pumps) and task.state in ("executing", "long-running"):
            time.sleep(_TICK)
            if (silence := silence + _TICK) > SILENT_SECONDS:
                break
    finally:
        _stop(child)
        pumps[1].join(STOP_SECONDS)
        with suppress(Exception):
            for queue in (orders, reports):
                queue.put(None)
            pumps[0].join(STOP_SECONDS)
            for queue in (orders, reports):
                queue.close()


def _stop(child: "subprocess.Popen[bytes]") -> None:
    child.terminate()
    with suppress(subprocess.TimeoutExpired):
        child.wait(STOP_SECONDS)
    child.kill()
    child.wait()

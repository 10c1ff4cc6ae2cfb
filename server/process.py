"""The Portal or the Server, as the launcher runs it: `python -m server.process ROLE`."""

import os
import shutil
import sys
import threading
import traceback
from contextlib import suppress
from typing import NoReturn

from middleham.errors import MiddlehamError
from server.data_folder import DataFolder
from server.error_reports import quotes_a_typed_line
from server.gc_tuning import collect_seldom, keep_what_is_loaded
from server.late_inflect import postpone_inflect
from server.options import ProcessOptions
from server.own_code import mistake_in_own_code

_LOG_BYTES = 5_000_000
_LOG_FILES = 5


def main(role: str) -> NoReturn:
    options = ProcessOptions.inherited()
    collect_seldom()
    postpone_inflect()
    serving, orphaned = threading.Event(), threading.Event()

    def leave(status: int) -> NoReturn:
        # A launcher that was killed can't clear up, so its orphans do.
        if orphaned.is_set():
            # The other one may still be closing its own socket, so the last to leave removes the folder.
            (options.link if role == "portal" else options.pages).unlink(missing_ok=True)
            with suppress(OSError):
                options.link.parent.rmdir()
            if options.serve.token:
                shutil.rmtree(options.serve.data, ignore_errors=True)
        # Threads may still be waiting on a judge, and nobody wants its answer.
        os._exit(status)

    def stop_with_launcher() -> None:
        # The parent's id would not tell: a killed process's pipes close before its children are handed on.
        if not os.read(0, 1):
            orphaned.set()
        if not serving.is_set():
            leave(0)
        from twisted.internet import reactor

        reactor.callFromThread(reactor.stop)

    threading.Thread(target=stop_with_launcher, daemon=True).start()
    try:
        _serve(role, options, serving)
    except MiddlehamError as error:
        os.write(options.report, str(error).encode())
        leave(2)
    except Exception as error:
        if not (mistake := mistake_in_own_code(error)):
            raise
        # The launcher quotes the last line.
        print(traceback.format_exc() + mistake, file=sys.stderr, flush=True)
        leave(1)
    leave(0)


def _serve(role: str, options: ProcessOptions, serving: threading.Event) -> None:
    import django
    import evennia
    from twisted.application.service import IService
    from twisted.internet import reactor
    from twisted.logger import globalLogBeginner, textFileLogObserver
    from twisted.python.logfile import LogFile

    data = DataFolder(options.serve.data)
    log = LogFile(f"{role}.log", str(data.logs), rotateLength=_LOG_BYTES, maxRotatedFiles=_LOG_FILES)
    write = textFileLogObserver(log)
    observers = [lambda event: quotes_a_typed_line(event) or write(event)]
    globalLogBeginner.beginLoggingTo(observers, redirectStandardIO=False)
    if role == "portal":
        django.setup()
        evennia._init(portal_mode=True)
    else:
        from server.game.database import open_database

        open_database(data)
    service = IService(evennia.TWISTED_APPLICATION)
    service.privilegedStartService()
    service.startService()
    keep_what_is_loaded()
    serving.set()
    reactor.run()


if __name__ == "__main__":
    main(sys.argv[1])

"""The user's own town, for the commands that play in it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from middleham.wire import Address
from server.launcher.processes import DataFolderInUse, running_server
from server.options import ServeOptions


@contextmanager
def local_town(chosen: ServeOptions) -> Iterator[Address]:
    """Starts a server on the data folder, or joins the one there, unless other content is asked for."""
    with ExitStack() as stack:
        try:
            address = stack.enter_context(running_server(chosen)).telnet
        except DataFolderInUse as in_use:
            if in_use.address is None or chosen.scenario or chosen.corpus:
                raise
            address = in_use.address
        yield address

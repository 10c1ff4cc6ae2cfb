"""What the Server does when its database can't be written, or reached.

Evennia changes its cached objects first and saves them after. So a failed action must be taken out of them.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, Error, connection, transaction
from evennia.utils import logger

from middleham.text import shorten
from runtime.player import Player, Server
from runtime.saving import NotSaved


@contextmanager
def whole_or_not_at_all() -> Iterator[None]:
    with transaction.atomic():
        yield
        # Evennia's `move_to` catches whatever goes wrong, and only says that the move failed.
        if connection.needs_rollback:
            raise DatabaseError("a write failed")


def take_back(server: Server, error: Error, player: Player | None = None) -> NotSaved:
    """Forgets what the failed action had changed, and gives its refusal."""
    logger.log_err(f"The database failed: {shorten(str(error), 200)}")
    server.out_of_step = [*(server.out_of_step or ()), *([player.visit] if player and player.visit else ())]
    is_in_step(server)
    return NotSaved("its disk is full, or its database is down")


def is_in_step(server: Server) -> bool:
    """Whether the cached town is the stored one. If it is not, it is read again where that can be done."""
    if server.out_of_step is None:
        return True
    # After PostgreSQL has restarted, the next query then gets a new connection.
    if connection.connection is not None and not connection.is_usable():
        connection.close()
    try:
        server.town.read_again()
        for visit in server.out_of_step:
            visit.read_again()
    except Error:
        return False
    server.out_of_step = None
    return True


@contextmanager
def if_it_can_be_saved(server: Server) -> Iterator[None]:
    """For housekeeping, which nobody is waiting on, and which is made good later."""
    try:
        yield
    except Error as error:
        take_back(server, error)

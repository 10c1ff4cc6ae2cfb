"""The Server: builds the open town, joins the Portal, and reports that it is ready."""

import os
import secrets
from functools import cache, partial

import evennia
from django.conf import settings
from django.db import transaction
from evennia.server.service import EvenniaServerService
from twisted.internet import reactor

from jazz import corpus_in_use
from middleham.places import data_folder
from server.data_folder import DataFolder
from server.link import ServerEndFactory


class GameService(EvenniaServerService):
    def privilegedStartService(self) -> None:
        self._open_venue()
        # Evennia's handler for SIGINT expects its web server, and fails without it.
        del reactor.sigInt
        reactor.addSystemEventTrigger("before", "shutdown", self._close_records)
        super().privilegedStartService()

    def register_amp(self) -> None:
        reactor.connectUNIX(str(settings.MIDDLEHAM.link), ServerEndFactory(self))

    def at_post_portal_sync(self, mode: str) -> None:
        super().at_post_portal_sync(mode)
        os.write(settings.MIDDLEHAM.report, b"ready\n")

    def _open_venue(self) -> None:
        # These need Evennia to have started, which imports this module.
        from commands.presence import tidy_town
        from commands.venue import Venue
        from server.judges import server_judge
        from typeclasses.club import build_club
        from typeclasses.database_town import DatabaseTown
        from world.content import middleham
        from world.intrigue.loading import load_scenario

        options, config = settings.MIDDLEHAM.serve, evennia.ServerConfig.objects
        judge = server_judge(options.judge)
        scenario = load_scenario(options.scenario) if options.scenario else None
        # A private server's folder is temporary, so its corpus is the one that its owner installed.
        corpus = cache(
            partial(corpus_in_use, data_folder() if options.token else options.data, options.corpus)
        )
        if not options.token:
            # The first reading takes seconds, which no player should wait for.
            corpus()
        with transaction.atomic():
            if not config.conf("plot_secret"):
                config.conf("plot_secret", secrets.token_hex())
            town = DatabaseTown(middleham())
            build_club(town)
            records = DataFolder(options.data).records
            self.venue = Venue(
                town, config.conf("plot_secret"), judge, records, options.token, corpus, scenario
            )
            tidy_town(self.venue)

    def _close_records(self) -> None:
        """The open town needs nothing: it is saved as it changes, and tidied at the next start."""
        from commands.episodes import abandon

        for session in evennia.SERVER_SESSION_HANDLER.values():
            abandon(session.player)

"""The Server: builds the open town, joins the Portal, and reports that it is ready."""

import os
import secrets
from contextlib import suppress
from typing import Any

import evennia
from django.conf import settings
from django.db import transaction
from evennia.server.service import EvenniaServerService
from twisted.internet import reactor
from twisted.internet.task import LoopingCall

from middleham.errors import BadInput
from middleham.places import data_folder
from server.data_folder import DataFolder
from server.game.pages import serve_pages
from server.link import ServerEndFactory

_CHORE_SECONDS = 5


class GameService(EvenniaServerService):
    def privilegedStartService(self) -> None:
        self._load_state()
        reactor.addSystemEventTrigger("before", "shutdown", self._close_records)
        if settings.MIDDLEHAM.web_socket is not None:
            serve_pages(settings.MIDDLEHAM.pages)
        super().privilegedStartService()

    def register_amp(self) -> None:
        reactor.connectUNIX(str(settings.MIDDLEHAM.link), ServerEndFactory(self))

    def at_post_portal_sync(self, mode: str) -> None:
        from runtime import page_updates
        from runtime.daily_play import end_overdue
        from runtime.kept_places import forget_overdue
        from runtime.restocking import restock
        from runtime.seating import close_forsaken

        super().at_post_portal_sync(mode)
        # Evennia restarts only the timers that its own shutdown paused, and here there is none.
        for script in evennia.ScriptDB.objects.filter(db_is_active=True, db_interval__gt=0):
            if not script.db._manually_paused:
                script.start()
        for chore in (close_forsaken, end_overdue, forget_overdue, restock):
            LoopingCall(chore, self.state).start(_CHORE_SECONDS)
        if settings.MIDDLEHAM.web_socket is not None:
            LoopingCall(page_updates.send_updates, self.state).start(page_updates.EVERY_SECONDS)
        os.write(settings.MIDDLEHAM.report, b"ready\n")

    def _load_state(self) -> None:
        # These need Evennia to have started, which imports this module.
        from jazz.corpus import HOUSE_BOOK
        from jazz.lines.book import book_path
        from runtime.credentials import Admins
        from runtime.limits import RateLimiter
        from runtime.return_tokens import ReturnTokens
        from runtime.server_state import ServerState
        from runtime.unfinished_episodes import UnfinishedEpisodes
        from server.game.judge_budget import JudgeBudget
        from server.game.judges import server_judge, warm_word_judge
        from typeclasses.database_town import DatabaseTown
        from world.jazz.rule_set import corpus_of
        from world.lines.rule_set import book_of
        from world.open_town.loading import open_town
        from world.open_town.lore_loading import town_lore
        from world.registry import rule_sets
        from world.sources import Sources

        options, config = settings.MIDDLEHAM.serve, evennia.ServerConfig.objects
        data, limits = DataFolder(options.data), settings.MIDDLEHAM.town.limits
        judge = server_judge(options.judge, JudgeBudget(data.judge_spend, limits))
        # A private server's folder is temporary, so its corpus is the one that its owner installed.
        installed = data_folder() if options.token else options.data
        sources = Sources(options.scenario, options.corpus, installed, options.reading)
        for rules in rule_sets():
            # A scenario is read now, so that a mistake in it stops the start.
            rules.objectives(sources)
        # So is the open town's lore.
        town_lore()
        if not options.token:
            # The first reading takes seconds, which no player should wait for.
            sources.once(corpus_of)
            if book_path(sources.data, sources.corpus) != HOUSE_BOOK:
                # Only lines needs these, so its players are the ones to be told what is wrong.
                with suppress(BadInput):
                    sources.once(book_of)
            if not options.judge:
                warm_word_judge()
        with transaction.atomic():
            if not config.conf("plot_secret"):
                config.conf("plot_secret", secrets.token_hex())
            evennia.ObjectDB.objects.clear_all_sessids()
            town = DatabaseTown(open_town())
            town.take_stock()
        self.state: ServerState[Any] = ServerState(
            town,
            config.conf("plot_secret"),
            judge,
            data.records,
            options.token,
            sources,
            rates=RateLimiter(limits),
            unfinished=UnfinishedEpisodes(data.records, data.unfinished, limits),
            tokens=ReturnTokens(data.tokens, limits),
            admins=Admins(data.admins),
            era=settings.MIDDLEHAM.era,
        )

    def _close_records(self) -> None:
        """The open town needs nothing: it is saved as it changes, and tidied at the next start."""
        from runtime.seating import disconnect

        for session in evennia.SERVER_SESSION_HANDLER.values():
            disconnect(session.player)

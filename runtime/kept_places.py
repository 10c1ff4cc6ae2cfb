"""Keeps the place of a page's player while they are away, and forgets it when they have been too long."""

import time
from dataclasses import replace

from runtime.credentials import digest
from runtime.database_failures import if_it_can_be_saved, whole_or_not_at_all
from runtime.player import Player, Server
from runtime.return_tokens import Bookmark
from typeclasses.accounts import Guest
from world.town.store import Place


def keep_place(player: Player) -> None:
    """Brings a page's bookmark up to date. Once there is something to keep, its reply gets a token."""
    tokens, place, episode = player.server.tokens, player.kept_place, player.episode
    if not player.tab or player.quitting:
        return
    player.server.pages.setdefault(player)
    account = player.visit.player if player.visit else None
    if place and place.bookmark.account != account:
        tokens.end(place)
        place = player.kept_place = None
    if not (place or account or episode or player.table):
        return
    stamp = account and (player.admin_stamp or digest(player.session.account.password))
    bookmark = replace(
        place.bookmark if place else Bookmark(account=account, password_stamp=stamp),
        display=player.display,
        horn=player.chosen_horn,
        watchable=player.watchable,
        away_since=None,
        asked_password=player.asked_password,
    )
    if episode:
        bookmark.episode, bookmark.seat = episode.name, player.seat
        player.server.unfinished.keep_open(episode.name, player.seat)
    if place:
        tokens.update(place, bookmark)
    else:
        token, place = tokens.issue(bookmark)
        player.add_state(token=token)
    player.kept_place, place.holder = place, player


def step_away(player: Player) -> None:
    """For a connection that is closing, before it leaves its seat and the town."""
    tokens, place = player.server.tokens, player.kept_place
    if player.quitting:
        if place := place or (tokens.by_account.get(player.visit.player) if player.visit else None):
            tokens.end(place)
    elif place:
        keep_place(player)
        place.holder, place.trading = None, player.trading
        if table := player.table:
            place.table = table, list(table.players).index(player), table.players[player]
        tokens.update(place, replace(place.bookmark, away_since=time.time()))
        forget_overdue(player.server)
    player.server.pages.pop(player, None)
    player.tab = None


def forget_overdue(server: Server) -> None:
    """Ends tokens that have run out. What their guests carried goes home."""
    with if_it_can_be_saved(server):
        for place in server.tokens.overdue():
            name = place.bookmark.account
            if name and Guest.objects.filter(username=name).exists():
                with whole_or_not_at_all():
                    server.town.clear(Place("player", name))
            server.tokens.end(place)

"""A play page's first message, and the way back in for one that has a token."""

from pydantic import BaseModel, Field, ValidationError

from runtime import kept_places, presence, reconnecting, typed_logins
from runtime.credentials import digest
from runtime.login_queue import login_turn
from runtime.player import Player, Refusal, notify
from runtime.return_tokens import KeptPlace
from typeclasses.accounts import Account


class PageHello(BaseModel):
    """`tab` tells a browser's tabs apart. To `insist` is to take the player over from another connection."""

    tab: str = Field(pattern=r"^\w{1,64}$")
    token: str | None = Field(None, pattern=r"^[\w-]{1,64}$")
    insist: bool = False


async def greet(player: Player, body: bytes) -> None:
    try:
        hello = PageHello.model_validate_json(body)
    except ValidationError:
        # The error would quote the token.
        raise Refusal("That message was not read: it is no page's hello.", "not_a_line") from None
    if player.visit or player.episode or player.table:
        raise Refusal("A page says hello before it comes in.")
    player.tab = hello.tab
    if hello.token:
        player.spend("logins_per_minute")
        async with login_turn():
            if player.connected:
                _come_back(player, digest(hello.token), hello.insist)


def _come_back(player: Player, token_hash: str, insist: bool) -> None:
    server = player.server
    kept_places.forget_overdue(server)
    if not (place := server.tokens.by_hash.get(token_hash)):
        raise Refusal("Your place is no longer kept. Log in, or come in as a guest.", "unknown_token")
    mark = place.bookmark
    account = Account.objects.all_family().filter(username=mark.account).first() if mark.account else None
    admin_stamp = server.admins.stamp(account.key) if account else None
    if mark.password_stamp != (account and (admin_stamp or digest(account.password))):
        server.tokens.end(place)
        raise Refusal("Your password has been changed. Log in again.", "unknown_token")
    if other := place.holder or server.visitors.get(mark.account or ""):
        if other.tab != player.tab and not insist:
            raise Refusal("You are playing in another tab or program.", "elsewhere")
        if other is not player:
            other.session.sessionhandler.disconnect(other.session, "You are playing in another tab now.")
    player.watchable, player.chosen_horn = mark.watchable, mark.horn
    if account:
        presence.enter(player, account, admin_stamp)
    # An account has its own, which may have been changed from elsewhere.
    if presence.lasting_account(player):
        player.chosen_horn = None
    else:
        presence.choose_display(player, mark.display)
    player.kept_place, player.trading = place, place.trading
    reconnecting.welcome_again(player, (mark.episode, mark.seat) if mark.episode else None)
    _back_to_table(player, place)
    if mark.asked_password:
        typed_logins.ask_password(player, *mark.asked_password)


def _back_to_table(player: Player, place: KeptPlace[Player]) -> None:
    """A table that was left empty opens again."""
    kept, place.table = place.table, None
    if not kept or player.episode:
        return
    (table, turn, seat), tables = kept, player.server.tables
    if not table.players:
        tables.setdefault(table.name.lower(), table)
    if tables.get(table.name.lower()) is not table or len(table.players) == len(table.seats):
        player.tell("Your table has gone on without you.")
        return
    notify(list(table.players), f"{presence.shown_name(player)} is back at the table.")
    order = list(table.players.items())
    order.insert(turn, (player, None if seat in table.players.values() else seat))
    player.table, table.players = table, dict(order)
    player.tell(f"You are back at table {table.name}.")

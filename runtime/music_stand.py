"""The music that a player's page shows on staves: a `lines` task, or the fours that they are trading."""

from typing import Any

from jazz import Horn
from jazz.fours.trade import black_keys
from jazz.phrases import Phrase
from jazz.staff import staff_of
from runtime.player import Player
from runtime.trading import Trading, aside
from world.contract import Episode
from world.lines.episode import OBJECTIVE, LinesEpisode
from world.open_town.club import CLUB

Stand = dict[str, Any]


def is_in_club(player: Player) -> bool:
    visit = player.visit
    return visit is not None and not player.episode and visit.town.room_of(visit.player) == CLUB


def trading_of(player: Player) -> Trading | None:
    """A trade waits while its player is out of the room."""
    return player.trading if player.trading and is_in_club(player) else None


def music_stand(player: Player) -> Stand | None:
    if player.episode:
        return task_stand(player, player.episode.game)
    trading = trading_of(player)
    return _fours_stand(trading, player.horn) if trading else None


async def prepare_stand(player: Player) -> None:
    """Engraves on another thread what the next reply will then find ready."""
    if player.trading and player.session.protocol_key == "websocket":
        await aside(_fours_stand, player.trading, player.horn)


def _staff(label: str, name: str, phrase: Phrase, horn: Horn, **more: str) -> Stand:
    """`name` ends a button's name, as in "Hear phrase 2". `more` has any `line`, `verdict` and `caption`."""
    return {"label": label, "name": name, "music": staff_of(phrase, horn), **more}


def _fours_stand(trading: Trading, horn: Horn) -> Stand:
    trade = trading.trade
    staves = [
        _staff("The band", "the band", trade.call(horn), horn),
        _staff("You", "your four", trade.answer, horn),
    ]
    stand = {"kind": "fours", "title": trading.excerpt.source, "joined": "After the band", "staves": staves}
    if not trading.saved_as:
        draft: Stand = {"text": trading.text(horn), "slip": trading.slip, "horn": horn}
        draft |= {"names": black_keys(trade, trading.text(horn), horn)}
        return stand | {"draft": draft, "buttons": {"Another tune": "trade new", "Stop": "trade stop"}}
    staves.append(_staff("The solo itself", "the solo itself", trade.soloists_answer(horn), horn))
    buttons = {"Next four": "trade fours", "Try again": "trade again", "Stop": "trade stop"}
    return stand | {"remarks": trading.remarks(horn), "buttons": buttons, "files": trading.files, "focus": 1}


def task_stand(player: Player, game: Episode) -> Stand | None:
    """Only an answered task names its tunes, and says which phrase is right."""
    if not isinstance(game, LinesEpisode):
        return None
    task, horn, is_over = game.task, player.horn, game.chosen is not None
    task = task.in_heard_key()
    staves = [_staff("The lead-in", "the lead-in", task.lead_in, horn)]
    for number, (phrase, source) in enumerate(zip(task.phrases, task.sources, strict=True), start=1):
        name = f"phrase {number}"
        more = {"line": f"choose {number}"}
        if is_over:
            verdict = "right" if number == task.answer else "wrong" if number == game.chosen else ""
            mark = {"right": "This came next: ", "wrong": "Your choice: ", "": ""}[verdict]
            more = {"verdict": verdict, "caption": f"{mark}{source}"}
        staves.append(_staff(str(number), name, phrase, horn, **more))
    stand = {"kind": "lines", "joined": "After the lead-in", "staves": staves}
    if not is_over:
        composed = " (model-composed)" * any(source.model_composed for source in task.sources)
        return stand | {"title": f"Which phrase came next?{composed}", "buttons": {}}
    level = game.deal["level"]
    again = (
        f"phrase {level}" if is_in_club(player) else f"episode start {OBJECTIVE} rules=lines level={level}"
    )
    title = ("Yes!" if game.chosen == task.answer else "Not this time.") + f" Phrase {task.answer} came next."
    buttons = {"Another": again, "Put it away": "look" if player.visit else "help"}
    return stand | {"title": title, "buttons": buttons, "focus": task.answer}

"""Trading fours with the club's band."""

from dataclasses import replace

from django.conf import settings

from commands.base import Command
from commands.sentences import TRADE_WORDS, trade_word_meant
from jazz import HORNS
from jazz.errors import JazzError
from jazz.fours.trade import BARS, Trade
from jazz.fours.typed import NOTATION_HELP, looks_like_notes
from jazz.phrase_text import write_bars
from jazz.phrases import Phrase
from middleham.text import shorten
from runtime import presence, seating
from runtime.episode_options import CHANCE
from runtime.limits import is_loopback
from runtime.music_stand import is_in_club, prepare_stand, trading_of
from runtime.player import Player, Refusal
from runtime.trading import PlayedFours, Trading, aside, fours_book, keep
from world.classic.parsing import first_word
from world.open_town.club import THE_BANDS_PLACE, club

_AFTERWARDS = (
    "Type trade fours to go on, trade again for another try at these bars, or trade save to keep them."
)


class TradeFours(Command):
    """
    trade fours
      In the jazz club: the band plays four bars, you answer with four, and you are told what you did.
      Answer with play NOTES, a bar or more at a time. Nothing is scored.
    trade undo|done|again|save|stop|help
      Take back a bar; finish early; try the same bars again; get MusicXML and MIDI; put the music away;
      see how notes are typed. trade alone shows the music again, and trade new changes the tune.
      trade try NOTES sets your whole answer without playing it, and trade done NOTES plays it.
    """

    key = "trade"
    help_words = ("fours",)

    async def run(self) -> None:
        player = self.player
        word, rest = first_word(self.args)
        if word == "help":
            player.tell(NOTATION_HELP)
        elif word and word not in TRADE_WORDS:
            meant = trade_word_meant(self.args)
            advice = f"Did you mean trade {meant}?" if meant else "Type help trade."
            raise Refusal(f"There is no 'trade {shorten(word, 40)}'. {advice}")
        elif not is_in_club(player):
            raise Refusal(f"{THE_BANDS_PLACE} Trade fours with it there.")
        elif word in ("fours", "four", "4s", "new") or not (word or trading_of(player)):
            await _deal(player, same_tune=word != "new")
        elif not (trading := trading_of(player)):
            raise Refusal("The band has yet to play. Type trade fours.")
        elif word == "stop":
            player.trading = None
            player.tell("You put the music down, and the band takes the tune out.")
        elif word == "save":
            _say_where_saved(player, trading)
        elif word == "again":
            player.trading = Trading(trading.excerpt, Trade.over(trading.trade.bars))
            _show(player, player.trading)
        elif not word:
            _show(player, trading)
        else:
            await self._write(_unfinished(trading), word, rest)

    async def _write(self, trading: Trading, word: str, text: str) -> None:
        player = self.player
        if word == "undo":
            if not trading.trade.draft.bars:
                raise Refusal("You have no bar to take back.")
            _change(trading, trading.trade.without_last_bar())
            await prepare_stand(player)
        elif word == "try" or text:
            trade, slip = await aside(trading.trade.rewritten, text, player.horn)
            trading.trade, trading.typed, trading.slip = trade, (text, player.horn), slip
            await prepare_stand(player)
            if slip:
                raise Refusal(slip)
        if word == "done":
            await _finish(player, trading)
        else:
            player.tell(_so_far(player, trading))


def is_answer(player: Player, line: str) -> bool:
    """Whether a line that might be speech is notes for the band."""
    if not (trading := trading_of(player)) or trading.saved_as:
        return False
    word, rest = first_word(line)
    return looks_like_notes(rest if word == "play" else line)


async def play_bars(player: Player, text: str) -> None:
    trading = _unfinished(player.trading)
    word, rest = first_word(text)
    if not (text := rest if word == "play" else text):
        raise Refusal(f"Play what? For example: play D F A C (Bb C Bb) G -\n{NOTATION_HELP}")
    trade, slip = await aside(trading.trade.continued, text, player.horn)
    if trade is not trading.trade:
        _change(trading, trade)
        await prepare_stand(player)
    if slip:
        raise Refusal(f"{slip}\n{_so_far(player, trading)}")
    if trade.draft.bars == BARS:
        await _finish(player, trading)
    else:
        player.tell(_so_far(player, trading))


def _unfinished(trading: Trading | None) -> Trading:
    if not trading or trading.saved_as:
        raise Refusal(f"You have played your four. {_AFTERWARDS}")
    return trading


def _change(trading: Trading, trade: Trade) -> None:
    trading.trade, trading.typed, trading.slip = trade, None, ""


async def _deal(player: Player, *, same_tune: bool) -> None:
    seating.check_unseated(player)
    last = player.trading
    if last and same_tune and not last.saved_as:
        _show(player, last)
        return
    book = await aside(player.server.sources.once, fours_book)
    try:
        excerpt = await aside(book.deal, CHANCE, last and last.excerpt, same_tune)
    except JazzError as error:
        raise Refusal(
            f"{error} The host can run middleham jazz fetch, or give other solos with --corpus."
        ) from None
    player.trading = trading = Trading(excerpt, Trade.over(excerpt.bars))
    await prepare_stand(player)
    if player.connected and player.visit:
        presence.announce(player, f"The band plays four bars, and looks at {player.visit.player}.")
    player.tell(f"{club().bandleader.called} counts it off.")
    _show(player, trading, with_help=not last)


def _bars(phrase: Phrase, player: Player) -> list[str]:
    bars = write_bars(phrase.transposed(HORNS[player.horn]))
    return [f"  {number}  {bar}" for number, bar in enumerate(bars, start=1)]


def _changes(phrase: Phrase) -> list[str]:
    bars = (phrase.excerpt(number, 1) for number in range(BARS))
    return [" ".join(phrase.symbol_of(change.chord) for change in bar.chords) for bar in bars]


def _show(player: Player, trading: Trading, *, with_help: bool = False) -> None:
    trade, horn = trading.trade, player.horn
    written = trade.answer.transposed(HORNS[horn])
    pitch = "concert pitch" if horn == "C" else f"written for {horn}"
    player.tell(f"{trading.excerpt.source}. {written.key}, {written.metre}, {pitch}.")
    player.tell("\n".join(["The band plays:", *_bars(trade.call(horn), player)]))
    if trading.saved_as:
        _show_result(player, trading)
        return
    player.tell(f"Your four go over: {' | '.join(_changes(written))}")
    player.tell(_so_far(player, trading))
    if with_help:
        player.tell(NOTATION_HELP)


def _so_far(player: Player, trading: Trading) -> str:
    draft = trading.trade.draft.transposed(HORNS[player.horn])
    if not draft.bars:
        return "Type play and your notes, a bar or more at a time. trade help shows how."
    kept = f"So far: {trading.trade.text(player.horn)}"
    if draft.bars == BARS:
        return f"{kept}\nType trade done to play it, or trade undo to take back a bar."
    coming = _changes(replace(draft, bars=BARS))[draft.bars]
    return f"{kept}\nNext is bar {draft.bars + 1}, over {coming}. Or type trade undo, or trade done."


async def _finish(player: Player, trading: Trading) -> None:
    trade, horn, book = trading.trade, player.horn, player.server.sources.once(fours_book)
    trading.norms = await aside(lambda: book.norms)
    await aside(trading.remarks, horn)
    title, credit = f"Trading fours on {trading.excerpt.title}", trading.excerpt.credit
    trading.saved_as = keep(player.server.played_fours, PlayedFours(trade.both(horn), horn, title, credit))
    await prepare_stand(player)
    if player.connected and player.visit:
        presence.announce(player, f"{player.visit.player} answers with four bars.")
    _show_result(player, trading)


def _show_result(player: Player, trading: Trading) -> None:
    trade = trading.trade
    lines = [
        "You play:",
        *_bars(trade.answer, player),
        "",
        *(f"{topic}: {text}" for topic, text in trading.remarks(player.horn)),
        "",
        "The solo itself went on:",
        *_bars(trade.soloists_answer(player.horn), player),
        _AFTERWARDS,
    ]
    player.tell("\n".join(lines))


def _say_where_saved(player: Player, trading: Trading) -> None:
    options = settings.MIDDLEHAM
    if not trading.saved_as:
        raise Refusal("Play your four first, or type trade done.")
    if options.web_port is None:
        raise Refusal("This server has no web port, and the files are fetched from that.")
    is_local = is_loopback(options.serve.host) and ":" not in options.serve.host
    site = f"http://{options.serve.host if is_local else 'HOST'}:{options.web_port}"
    site = "" if player.tab else site
    player.tell("The band's bars and yours are here until the server restarts:")
    player.tell("\n".join(f"  {name}: {site}{path}" for name, path in trading.files.items()))
    if site and not is_local:
        player.tell("HOST is the name that you connected to.")

"""The commands of the jazz club. A benchmark's agents type the same ones, in a private copy of the room."""

from evennia.commands.cmdhandler import CMD_NOMATCH

import jazz
from commands.base import Command
from commands.fours import play_bars
from middleham.errors import MiddlehamError
from middleham.records import SOLO
from runtime import club_tasks, presence, rounds, seating
from runtime.database_failures import if_it_can_be_saved
from runtime.music_stand import is_in_club, trading_of
from runtime.player import Player, Refusal
from runtime.trading import aside
from scoring.club_board import describe_board
from world.jazz.episode import JazzEpisode
from world.lines.episode import OBJECTIVE
from world.lines.rule_set import Lines, book_of
from world.open_town.club import CLUB, THE_BANDS_PLACE, club

_ORDINALS = ("first", "second", "third", "fourth")


def task_in_hand(player: Player) -> JazzEpisode | None:
    game = player.episode.game if player.episode else None
    return game if isinstance(game, JazzEpisode) else None


class SitIn(Command):
    """
    sit in
      In the jazz club, down the stairs from the tavern: take a chart, and say which notes come next.
      With an account, a task counts for the leaderboard from the moment that it is dealt.
    """

    key = "sit"
    aliases = ("sitin", "jam")

    async def run(self) -> None:
        player, visit = self.player, self.player.visit
        if player.episode:
            raise Refusal("You are sitting in already. Type chart to see the chart again.")
        if not visit or visit.town.room_of(visit.player) != CLUB:
            if self.cmdname == "sit" and not self.args.lower().startswith("in"):
                player.tell("You rest your legs a moment. For a seat with the band, go under the tavern.")
                return
            raise Refusal(THE_BANDS_PLACE)
        seating.check_unseated(player)
        deal = club_tasks.deal(player)
        about = {"practice": deal.repeated, "on_stage": True, "counts": deal.counts}
        game = deal.recording.game
        assert isinstance(game, JazzEpisode)
        if deal.counts:
            club_tasks.count_take(player, game)
        try:
            seating.begin(player, deal.recording, {SOLO: player}, about)
        except MiddlehamError:
            if deal.counts:
                club_tasks.withdraw_take(player, game)
            raise
        visit.has_sat_in = True
        presence.announce(player, f"{visit.player} takes the empty chair, and the band counts in.")
        player.tell(f"{club().bandleader.name} folds the title under and hands you a chart.")
        if not deal.counts:
            why = "you have been through the whole book" if deal.repeated else "guests are not ranked"
            player.tell(f"This one is just for the fun of it: {why}.")
        player.tell(f"\n{game.opening(SOLO)}")


class Play(Command):
    """
    play NOTES
      Answer the next chord, or several with | between them: play Bb D F Ab | Eb G Bb Db. The word play
      may be left out. Names, names with octaves and the numbers 0 to 11 all work. A slip costs nothing.
    """

    key = "play"

    async def run(self) -> None:
        player, episode, game = self.player, self.player.episode, task_in_hand(self.player)
        if trading_of(player):
            await play_bars(player, self.args)
            return
        if not (episode and game):
            raise Refusal("You need a chart first. In the jazz club, under the tavern, type sit in.")
        played_before = len(game.answer)

        def be_heard() -> None:
            if episode.header.get("counts"):
                # The chord is in the record by now. The next one counts it too.
                with if_it_can_be_saved(player.server):
                    club_tasks.count_take(player, game)
            if episode.on_stage and player.visit:
                presence.announce(player, _performance(player.visit.player, game, played_before))

        await rounds.play_line(player, self.raw_string.strip(), be_heard)


class BareNotes(Play):
    key = CMD_NOMATCH


def _performance(name: str, game: JazzEpisode, played_before: int) -> str:
    """No note is named: the others may be dealt this task too."""
    if not game.to_move():
        result = game.results()[SOLO]
        reception = "The room applauds" if result["success"] else "The bass player nods kindly"
        return f"{name} takes it out. {reception}: an overlap of {result['scores']['jaccard']:.2f}."
    doing = "blows over" if any(game.answer[played_before:]) else "lays out on"
    return f"{name} {doing} the {_ORDINALS[len(game.answer) - 1]} chord."


class Chart(Command):
    """
    chart
      See the chart again, and what you have played so far.
    """

    key = "chart"
    aliases = ("look", "l")

    async def run(self) -> None:
        assert self.player.episode
        self.player.tell(self.player.episode.game.status(SOLO))


class Horn(Command):
    """
    horn C|Bb|Eb
      Have the club's charts written for your instrument, and answer in its pitch.
    """

    key = "horn"

    async def run(self) -> None:
        player = self.player
        if self.args:
            player.horn = jazz.parse_horn(self.args)
        player.tell(
            "Your charts are in concert pitch."
            if player.horn == "C"
            else f"Your charts are in {player.horn}."
        )
        if self.args and player.episode:
            player.episode.adapt(SOLO, player.preferences())
            player.tell(f"\n{player.episode.game.status(SOLO)}")


class WhichPhrase(Command):
    """
    phrase [easy|hard]
      In the jazz club: read or hear four bars of a solo, and say which of four phrases came next.
    """

    key = "phrase"

    async def run(self) -> None:
        player = self.player
        if not is_in_club(player):
            raise Refusal(THE_BANDS_PLACE)
        seating.check_unseated(player)
        brief = Lines.brief
        level = self.args.lower() or str(brief.levels[0])
        if level not in brief.levels:
            raise Refusal("Type phrase, or phrase hard.")
        await aside(player.server.sources.once, book_of)
        self.session.execute_cmd(f"episode start {OBJECTIVE} rules={brief.name} level={level}")


class Leaderboard(Command):
    """
    leaderboard
      See the jazz club's best players.
    """

    key = "leaderboard"
    aliases = ("board",)

    async def run(self) -> None:
        corpus, visit = club_tasks.club_corpus(self.player.server), self.player.visit
        rows = club_tasks.club_rows(self.player.server)
        self.player.tell(describe_board(corpus.label, len(corpus.tasks), rows, visit.player if visit else ""))


class Stay(Command):
    key = "up"
    aliases = ("u", "go", "leave", "pass", "stand")
    auto_help = False

    async def run(self) -> None:
        raise Refusal("The band is still playing. Finish the chart, or type episode leave to give it up.")

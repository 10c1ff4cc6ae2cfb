"""Gathering at a table, for a game with several seats."""

import secrets

from commands.base import Command
from middleham.text import shorten
from runtime import presence, rounds, seating, watchers
from runtime.episode_options import read_choice, read_seat, split_words, whole_number
from runtime.player import Player, Refusal, notify
from runtime.player_names import shown_name
from runtime.tables import ROUND_SECONDS, USUAL_ROUND_SECONDS, Table
from world.classic.parsing import first_word
from world.registry import rule_set, rule_sets

_WAIT_SECONDS = 30


class TableCommand(Command):
    """
    table
      See the games for several players and the open tables, or who sits at yours.
    table open GAME [OBJECTIVE] [seconds=N] [seat=SEAT] [seed=N]
      Open a table. A round lasts at most that many seconds, usually 120, and whoever is late passes.
    table join NAME [seat=SEAT]
      Sit down at an open table. Seats that nobody asks for are drawn by lot.
    table start
      Begin, if you have sat there longest. House players fill the empty seats.
    table leave
      Get up from a table that has not started.
    table wait
      For programs: the reply comes when it is your move or the game is over, or after 30 seconds.
    """

    key = "table"
    aliases = ("tables",)

    async def run(self) -> None:
        player = self.player
        word, rest = first_word(self.args.lower())
        if word == "wait":
            await self._wait()
        elif word in ("open", "join"):
            seating.check_unseated(player)
            (self._open if word == "open" else self._join)(*split_words(rest.split()))
        elif word not in ("", "start", "leave"):
            raise Refusal(f"There is no 'table {shorten(word, 40)}'. Use table open, join, start or leave.")
        elif not word:
            player.tell(self._overview())
        elif player.episode:
            raise Refusal("Your table has started. To give up your seat, type episode leave.")
        elif not player.table:
            raise Refusal("You are at no table. Type table to see those that are open.")
        elif word == "leave":
            seating.leave_table(player)
            player.tell("You get up from the table.")
        elif (first := next(iter(player.table.players))) is not player:
            raise Refusal(f"It is for {_name(first)} to start this table.")
        else:
            seating.start(player, player.table)

    def _open(self, words: list[str], options: dict[str, str]) -> None:
        player, server = self.player, self.player.server
        if len(words) not in (1, 2):
            raise Refusal(f"Name the game, as in: table open GAME\n{_games()}")
        rules = rule_set(words[0])
        if len(rules.brief.seats) == 1:
            raise Refusal(f"The {words[0]} rules are for one player: type episode to play them.\n{_games()}")
        # A run's models take as long as they take, and a deadline would make it depend on their speed.
        seconds = None if player.is_owner else USUAL_ROUND_SECONDS
        if (
            "seconds" in options
            and (seconds := whole_number("seconds", options.pop("seconds"))) not in ROUND_SECONDS
        ):
            raise Refusal(f"A round lasts from {ROUND_SECONDS[0]} to {ROUND_SECONDS[-1]} seconds.")
        shared = [one for one in rules.objectives(server.sources) if one not in rules.brief.played_alone]
        objective = words[1] if words[1:] else shared[0]
        if objective in rules.brief.played_alone:
            raise Refusal(f"That is for one player. Type: episode start {objective} rules={words[0]}")
        choice = read_choice(objective, options | {"rules": words[0]}, server.sources, player.is_owner)
        name = player.visit.player if player.visit else ""
        while not name or name.lower() in server.tables:
            name = secrets.token_hex(3)
        player.spend("speech_per_minute")
        player.table = server.tables[name.lower()] = Table(name, choice, seconds, {player: choice.seat})
        player.tell(f"You open a table for {words[0]}. Others join it with: table join {name}")
        player.tell("Type table start when you are ready. House players will fill the empty seats.")
        presence.announce(player, f"{_name(player)} opens a table for {words[0]}: table join {name}")

    def _join(self, words: list[str], options: dict[str, str]) -> None:
        player = self.player
        if len(words) != 1 or options.keys() - {"seat", "rules"}:
            raise Refusal(
                f"Name one table, and a seat if you like: table join NAME seat=SEAT\n{self._overview()}"
            )
        table = player.server.tables.get(words[0])
        if table is None:
            raise Refusal(f"No open table is called '{shorten(words[0], 40)}'.\n{self._overview()}")
        if options.get("rules", game := table.choice.rules.brief.name) != game:
            raise Refusal(f"That table is for {game}, and not for {shorten(options['rules'], 40)}.")
        player.spend("speech_per_minute")
        others = list(table.players)
        table.add(player, read_seat(table.seats, options.get("seat")))
        player.table = table
        notify(others, f"{_name(player)} sits down at the table.")
        player.tell(f"You sit down. {_name(others[0])} will start the game.\n{_described(table)}")

    async def _wait(self) -> None:
        player, episode = self.player, self.player.episode
        if not (player.table or episode or player.has_been_told):
            raise Refusal("You are at no table, so there is nothing to wait for.")
        if player.table or (episode and episode.is_waiting(player.seat)):
            await player.wait(_WAIT_SECONDS)
        rounds.catch_up(player)
        if player.table:
            player.tell("The table has not started yet.")

    def _overview(self) -> str:
        player = self.player
        if player.episode:
            return seating.describe_seats(player.episode)
        if player.table:
            return _described(player.table)
        tables = [_described(table) for table in player.server.tables.values()]
        return "\n".join([_games(), *(tables or ["No table is open."])])


def _name(player: Player) -> str:
    if player.agent_name and not player.visit:
        return shown_name({"name": player.agent_name, "kind": "agent"}, watchers.taken_names()).label
    return presence.shown_name(player)


def _described(table: Table[Player]) -> str:
    facts = [
        table.choice.rules.brief.name + ", as practice" * table.choice.practice,
        f"{len(table.players)} of {len(table.seats)} seats taken",
        *([f"{table.round_seconds} s a round"] if table.round_seconds else []),
    ]
    return f"Table {table.name} ({', '.join(facts)}): {', '.join(map(_name, table.players))}"


def _games() -> str:
    briefs = [rules.brief for rules in rule_sets() if len(rules.brief.seats) > 1]
    lines = [f"  table open {brief.name}\n    For {len(brief.seats)}: {brief.summary}." for brief in briefs]
    return "\n".join(lines) or "This server has no game for several players."

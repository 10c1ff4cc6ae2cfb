"""Starting, playing and leaving an episode."""

import re
import secrets

from evennia.commands.cmdhandler import CMD_NOMATCH
from evennia.utils import logger

from commands import watching
from commands.base import Command
from middleham.actions import Action
from middleham.records import Entry
from middleham.signals import Signal
from middleham.text import shorten
from runtime import club_tasks, presence
from runtime.player import Player, Refusal
from runtime.recorded_episode import RecordedEpisode
from scoring.episode import ScoredEpisode, open_episode
from scoring.jazz_episode import OBJECTIVE, ScoredJazz
from world.classic.episode import AIMS, CONTACTS
from world.classic.parsing import first_word
from world.intrigue.loading import middleham_scenario
from world.intrigue.scenario import Scenario

_CMDSETS = {"classic": "EpisodeCmdSet", "intrigue": "IntrigueCmdSet", "jazz": "JazzCmdSet"}
_OPTIONS = ("seed", "rules", "contact")
_JAZZ_OPTIONS = ("seed", "rules", "task", "key")


class Episode(Command):
    """
    episode start OBJECTIVE [seed=N] [rules=classic|intrigue] [contact=KEY]
      Play a scored game in a private copy of the town. Type episode to list the objectives, and help intrigue
      for those rules. If you choose the seed or the contact, the episode is marked as practice.
    episode status
      See your aim and your turns.
    episode leave
      Give up. The episode is recorded, and not scored.
    episode watch on|off
      Let others watch your episodes as you play them, or stop that. It starts off.
    episode key
      Get a key to this episode, for a guest to come back with if the connection drops.
      With an account you need none: connect brings you back.
    episode resume KEY
      Go back to that episode.
    """

    key = "episode"

    async def run(self) -> None:
        player = self.player
        word, rest = first_word(self.args)
        if word == "start":
            self._start(rest.lower().split())
        elif word == "watch":
            watching.allow(player, rest)
        elif word == "resume":
            self._resume(rest.lower())
        elif word not in ("", "status", "leave", "key"):
            raise Refusal(f"There is no 'episode {shorten(word, 40)}'. Use episode start, status or leave.")
        elif not player.episode:
            raise Refusal(f"You are not in an episode. To begin one:\n{_choices(player.server.scenario)}")
        elif word == "leave":
            _give_up(player)
        elif word == "key" and presence.lasting_account(player):
            player.tell("You need no key: if your connection drops, connect brings you back to this episode.")
        elif word == "key":
            key = player.server.unfinished.new_key(player.episode)
            player.tell(f"If your connection drops, connect again and type: episode resume {key}", key=key)
        else:
            player.tell(player.episode.game.status())

    def _resume(self, key: str) -> None:
        player = self.player
        if player.episode:
            raise Refusal("You are already in an episode. Finish it, or type episode leave.")
        name = player.server.unfinished.of_key(key)
        if not (name and take_up(player, name)):
            raise Refusal("No unfinished episode has that key.")
        presence.announce(player, f"{presence.shown_name(player)} steps away to play an episode.")
        remind(player)

    def _start(self, words: list[str]) -> None:
        player = self.player
        if player.episode:
            raise Refusal("You are already in an episode. Finish it, or type episode leave.")
        scenario = player.server.scenario
        setup = _read_setup(words, scenario)
        practice = not player.is_owner and ("seed" in setup or "contact" in setup)
        place = "a Middleham"
        if setup["rules"] == "jazz":
            setup, place = club_tasks.private_task(player, setup), "a jazz club"
        elif setup["rules"] == "intrigue":
            setup = {"seed": secrets.randbelow(10**18)} | setup
            if scenario:
                setup["scenario"], place = scenario.model_dump(mode="json"), "a world"
        elif "seed" not in setup:
            # Where the items lie gives away the seed's remainder, so the contact must not follow from it.
            setup = {"seed": secrets.randbelow(10**9), "contact": secrets.choice(CONTACTS)} | setup
        game = open_episode(setup)
        if isinstance(game, ScoredJazz):
            game.horn = player.horn
        begin(player, game, practice)
        if player.visit:
            presence.announce(player, f"{player.visit.player} steps away to play an episode.")
        player.tell(f"{'A practice' if practice else 'An'} episode begins, in {place} of your own.")
        player.tell(game.opening())


def begin(player: Player, game: ScoredEpisode, practice: bool, **staging: bool) -> None:
    """`staging` goes into the record's header, from which the episode can be taken up again."""
    player.server.unfinished.check_room()
    player.spend("episodes_per_hour")
    name = player.agent_name or (player.visit.player if player.visit else "anonymous")
    about = {
        "player": {"name": name, "kind": "agent" if player.agent_name else "person"},
        "judge": None if isinstance(game, ScoredJazz) else player.judge.name,
        "practice": practice,
        **staging,
    }
    try:
        player.episode = RecordedEpisode(game, player.server.records, about)
    except OSError as error:
        raise Refusal(f"The server can't write a record ({error.strerror}), so no episode began.") from None
    _step_in(player, game)
    player.server.unfinished.add(player, presence.lasting_account(player))


def take_up(player: Player, name: str) -> bool:
    """Another connection that still has the episode is closed, since it is usually a dead one."""
    unfinished = player.server.unfinished
    if holder := unfinished.playing.get(name):
        holder.session.sessionhandler.disconnect(holder.session, "Your episode was taken up elsewhere.")
    player.episode = unfinished.take_up(name, player)
    if player.episode:
        _step_in(player, player.episode.game)
    return player.episode is not None


def _step_in(player: Player, game: ScoredEpisode) -> None:
    player.session.cmdset.add(f"commands.cmdsets.{_CMDSETS[game.setup()['rules']]}")
    watching.stop(player)


def remind(player: Player) -> None:
    """Shows where the episode stands, from text that the player has had already."""
    assert player.episode
    player.tell(f"You are back in your episode.\n{player.episode.reminder()}")
    finish_if_over(player)


def _choices(scenario: Scenario | None) -> str:
    intrigues = (scenario or middleham_scenario()).objectives
    aims = {f"{key} rules=intrigue": objective.aim for key, objective in intrigues.items()}
    aims |= {f"{key} rules=classic": aim for key, aim in AIMS.items()}
    return "\n".join(f"  episode start {choice}\n    {aim}" for choice, aim in aims.items())


def _usual_rules(objective: str, scenario: Scenario | None) -> str:
    """Classic, except for an objective that it lacks or that the server's own scenario has."""
    intrigues = (
        scenario.objectives.keys() if scenario else middleham_scenario().objectives.keys() - AIMS.keys()
    )
    return "intrigue" if objective in intrigues else "jazz" if objective == OBJECTIVE else "classic"


def _read_setup(words: list[str], scenario: Scenario | None) -> Entry:
    objectives = [word for word in words if "=" not in word]
    if len(objectives) != 1:
        raise Refusal(f"Name one objective, and write any option as in seed=7:\n{_choices(scenario)}")
    setup: Entry = {"rules": _usual_rules(objectives[0], scenario), "objective": objectives[0]}
    for name, _, value in (word.partition("=") for word in words if "=" in word):
        if name in ("seed", "key") and not re.fullmatch(r"-?[0-9]{1,18}", value):
            raise Refusal(f"The {name} must be a whole number of at most 18 digits.")
        setup[name] = int(value) if name in ("seed", "key") else value
    known = _JAZZ_OPTIONS if setup["rules"] == "jazz" else _OPTIONS
    if unknown := [name for name in setup if name not in ("objective", *known)]:
        raise Refusal(f"There is no option '{shorten(unknown[0], 40)}'. The options are {', '.join(known)}.")
    return setup


class Quit(Command):
    """
    quit
      Leave the game. An unfinished episode is recorded as left, and not scored.
    """

    key = "quit"

    async def run(self) -> None:
        self.player.quitting = True
        if self.player.episode:
            _give_up(self.player)
        self.player.tell("Farewell.", closing=True)


def _give_up(player: Player) -> None:
    player.tell("Objective failed: you left before the end, so the episode has no scores.")
    finish(player)


class Turn(Command):
    """Every line that is no free command. The rules read it, since even an unknown verb spends a turn."""

    key = CMD_NOMATCH

    async def run(self) -> None:
        player, episode = self.player, self.player.episode
        assert episode, "this command exists only during an episode"
        line = self.raw_string.strip()
        action = episode.game.read(line)
        npc = episode.game.listener(action)
        signal = await player.judged(npc, action.message, episode.game.subjects()) if npc else None
        spend_turn(player, line, action, signal)
        finish_if_over(player)


def spend_turn(player: Player, line: str, action: Action, signal: Signal | None) -> None:
    assert player.episode
    try:
        turn = player.episode.play(line, action, signal)
    except OSError as error:
        _return_to_town(player)
        raise Refusal(
            f"Objective failed: the server can't write the record ({error.strerror}).", "server_error"
        ) from None
    player.tell(turn["text"], valid=turn["valid"])
    watching.relay(player, f"{player.episode.name}> {line}\n{turn['text']}")


def finish_if_over(player: Player) -> None:
    if player.episode and player.episode.game.over:
        closing = player.episode.game.closing()
        player.tell(f"\n{closing}")
        watching.relay(player, closing)
        finish(player)


def finish(player: Player) -> None:
    """Closes the record, sends it, and puts the player back where they came from."""
    episode = player.episode
    assert episode
    try:
        record = episode.close()
    finally:
        _return_to_town(player)
    if player.is_owner:
        # The owner keeps its own copy, and a long run would fill the temporary folder.
        episode.path.unlink()
    else:
        player.tell(f"The server keeps its record as records/{episode.path.name}.")
    if (
        player.session.protocol_key == "websocket"
        and episode.game.over
        and not isinstance(episode.game, ScoredJazz)
    ):
        player.add_state(replay=f"/replays/{episode.path.stem}")
    back = "Type sit in for another chart." if episode.on_stage else "You are back in the open town."
    player.tell(
        back if player.visit and not player.quitting else "", record=record, episode=episode.game.view()
    )


def abandon(player: Player) -> None:
    """Closes the record of a player who is gone, unless they may come back to it."""
    watching.dismiss_watchers(player)
    episode, player.episode = player.episode, None
    if episode and not player.server.unfinished.hold(episode):
        try:
            episode.close()
        except OSError:
            logger.log_trace()
        player.server.unfinished.remove(episode.path.stem)


def _return_to_town(player: Player) -> None:
    episode = player.episode
    assert episode
    watching.dismiss_watchers(player)
    player.server.unfinished.remove(episode.path.stem)
    player.episode = None
    player.session.cmdset.remove("Episode")
    if player.visit:
        doing = "gets up from the chair" if episode.on_stage else "is back from an episode"
        presence.announce(player, f"{player.visit.player} {doing}.")

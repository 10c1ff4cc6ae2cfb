"""Which commands work where. A stock Evennia command may be a member, except in an episode."""

from evennia.commands.cmdset import CmdSet

from commands import (
    base,
    building,
    club,
    daily,
    display,
    episodes,
    fours,
    free_commands,
    greeting,
    social,
    tables,
    talking,
    town,
    watching,
)
from commands.help import Help
from middleham.records import VERSION

_EVERYWHERE = (base.NoInput, episodes.Quit, Help, episodes.Episode)
_OUTSIDE_EPISODES = (
    daily.Daily,
    display.Colour,
    display.Width,
    display.ScreenReader,
    social.Who,
    tables.TableCommand,
    watching.Watch,
)


class EmptyCmdSet(CmdSet):
    """For sessions and accounts, which add nothing to what their character can do."""

    key = "Empty"
    priority = -10
    members: tuple[type[base.Command], ...] = ()

    def at_cmdset_creation(self) -> None:
        self.add([command() for command in self.members])


class GreetingCmdSet(EmptyCmdSet):
    key = "Greeting"
    priority = 0
    members = (
        *_EVERYWHERE,
        greeting.Greet,
        greeting.NotInYet,
        greeting.Guest,
        greeting.Create,
        greeting.Connect,
        *_OUTSIDE_EPISODES,
    )


class TownCmdSet(EmptyCmdSet):
    key = "Town"
    priority = 0
    members = (
        *_EVERYWHERE,
        greeting.AlreadyIn,
        greeting.Create,
        town.Look,
        town.Go,
        town.Examine,
        town.Take,
        town.Drop,
        town.Give,
        town.Use,
        town.Read,
        talking.Talk,
        talking.Topics,
        town.Wait,
        town.Journal,
        talking.Say,
        town.Inventory,
        town.Exits,
        town.Score,
        town.Again,
        talking.Unknown,
        club.SitIn,
        club.Play,
        club.Horn,
        club.Leaderboard,
        club.WhichPhrase,
        fours.TradeFours,
        *_OUTSIDE_EPISODES,
        display.Map,
        social.Emote,
        social.Whisper,
    )


class AdminCmdSet(EmptyCmdSet):
    key = "Admin"
    # Below the town's, so that a contrib's own @open is the one that runs.
    priority = -1
    members = (building.Build, *building.STOCK)


# The free commands that a rule set's brief may ask for.
_ON_REQUEST: dict[str, tuple[type[base.Command], ...]] = {
    "inventory": (town.Inventory,),
    "journal": (town.Journal,),
    "notebook": (episodes.Notebook,),
    "map": (display.Map,),
    "say": (town.SayInEpisode,),
    "table": (tables.TableCommand,),
    "chart": (club.Chart, club.Horn),
    "club": (club.SitIn, club.Play, club.BareNotes, club.Chart, club.Horn, club.Leaderboard, club.Stay),
}


class EpisodeCmdSet(CmdSet):
    """The few lines that are no move. A command added here takes its lines from every released game."""

    key = "Episode"
    priority = 10
    mergetype = "Replace"

    def at_cmdset_creation(self) -> None:
        episode = self.cmdsetobj.player.episode
        verbs = {verb.key for verb in episode.brief.verbs}
        members: list[type[base.Command]] = [*_EVERYWHERE, episodes.Turn]
        if episode.recording.rules.record_version != VERSION:
            members += (episodes.EpisodeInAnyGame, free_commands.Daily)
        members += (command for command in free_commands.ALL if command.key not in verbs)
        for name in (*episode.brief.commands, *["table"] * episode.is_table):
            members += _ON_REQUEST[name]
        self.add([command() for command in {command.key: command for command in members}.values()])

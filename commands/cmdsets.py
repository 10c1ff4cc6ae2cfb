"""Which commands work where. None of Evennia's stock commands is among them."""

from evennia.commands.cmdset import CmdSet

from commands import base, building, club, display, episodes, greeting, intrigue, social, town, watching
from commands.help import Help

_EVERYWHERE = (base.NoInput, episodes.Quit, Help, episodes.Episode)
_OUTSIDE_EPISODES = (display.Colour, display.Width, display.ScreenReader, social.Who, watching.Watch)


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
        town.Look,
        town.Go,
        town.Examine,
        town.Take,
        town.Drop,
        town.Give,
        town.Use,
        town.Talk,
        town.Wait,
        town.Journal,
        town.Say,
        town.Inventory,
        town.Unknown,
        club.SitIn,
        club.Play,
        club.Horn,
        club.Leaderboard,
        *_OUTSIDE_EPISODES,
        display.Map,
        social.Emote,
        social.Whisper,
    )


class AdminCmdSet(EmptyCmdSet):
    key = "Admin"
    priority = 5
    members = (building.Build, building.StockCommand)


class EpisodeCmdSet(EmptyCmdSet):
    key = "Episode"
    priority = 10
    mergetype = "Replace"
    members: tuple[type[base.Command], ...] = (*_EVERYWHERE, town.Inventory, episodes.Turn)


class IntrigueCmdSet(EpisodeCmdSet):
    """It has the same key, by which either is removed."""

    members = (*_EVERYWHERE, intrigue.InventoryOrSpeech, episodes.Turn, town.Journal, display.Map)


class JazzCmdSet(EpisodeCmdSet):
    members = (
        *_EVERYWHERE,
        town.Inventory,
        town.Say,
        club.SitIn,
        club.Play,
        club.BareNotes,
        club.Chart,
        club.Horn,
        club.Leaderboard,
        club.Stay,
    )

import traceback

from evennia import CmdSet, Command, DefaultScript, create_object, create_script, default_cmds
from evennia.utils import delay

from commands.town import TownCommand
from tests.server.additions import patch_checks


class Hum(default_cmds.MuxCommand):
    """Hum a |gtune|n."""

    key = "hum"

    def func(self):
        self.session.ndb.hums = (self.session.ndb.hums or 0) + 1
        self.msg(f"Hum {self.session.ndb.hums}: {self.switches} {self.lhs} / {self.rhs}")


class Decree(Command):
    """Lay down the law."""

    key = "decree"
    locks = "cmd:perm(Builder)"

    def func(self):
        self.msg("So be it.")


class Pardon(TownCommand):
    """
    pardon
      Forgive everyone.
    """

    key = "pardon"
    locks = "cmd:perm(Builder)"

    async def run(self):
        self.player.tell("All is forgiven.")


class Do(default_cmds.MuxCommand):
    key = "do"

    def func(self):
        doer = self.caller.search(self.rhs, global_search=True) if self.rhs else self.caller
        doer = {"session": self.session, "account": self.account}.get("".join(self.switches), doer)
        if "later" in self.switches:
            delay(0.05, doer.execute_cmd, self.lhs)
        else:
            doer.execute_cmd(self.lhs)
            self.msg("Done.")


class Riddle(Command):
    key = "riddle"

    def func(self):
        self.caller.db.asked = True
        answer = yield "What has a neck and no head?"
        self.msg(f"You answered {answer}.")
        yield 0.05
        self.msg("It was a bottle.")


class Asked(Command):
    key = "asked"

    def func(self):
        self.msg(f"Asked: {self.caller.db.asked}")


class Unlock(Command):
    key = "unlock"

    def func(self):
        raise ValueError("a private detail")


class Bell(DefaultScript):
    def at_repeat(self):
        self.obj.msg_contents("The bell tolls.")


class Toll(Command):
    key = "toll"

    def func(self):
        repeats = 0 if "always" in self.args else 1
        bell = create_script(Bell, obj=self.caller.location, interval=1, repeats=repeats, start_delay=True)
        if "paused" in self.args:
            bell.pause()


class Bells(Command):
    key = "bells"

    def func(self):
        self.msg(
            str(sorted(bool(bell.time_until_next_repeat()) for bell in self.caller.location.scripts.all()))
        )


class Conjure(Command):
    key = "conjure"

    def func(self):
        room = self.caller.location
        create_object(
            "evennia.objects.objects.DefaultObject", "feather", room, attributes=[("desc", "Soft.")]
        )


class Check(Command):
    key = "check"

    def func(self):
        try:
            patch_checks.CHECKS[self.args.strip()](self.session)
            self.msg("passed")
        except Exception:
            self.msg(traceback.format_exc(), options={"raw": True})


class Pull(Command):
    """Pull the lever."""

    key = "pull lever"

    def func(self):
        self.msg(f"The {self.obj.key} creaks.")


class LeverCmdSet(CmdSet):
    # Above an episode's own.
    priority = 200

    def at_cmdset_creation(self):
        self.add(Pull)


MEMBERS = (Hum, Decree, Pardon, Do, Riddle, Asked, Unlock, Toll, Bells, Conjure, Check)

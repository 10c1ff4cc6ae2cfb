from tests.server.additions.commands import LeverCmdSet
from typeclasses.objects import Exit, Item, Room


class Lever(Item):
    def at_object_creation(self):
        self.cmdset.add_default(LeverCmdSet)


class LeverRoom(Room):
    def at_cmdset_get(self, **kwargs):
        if not self.cmdset.has(LeverCmdSet):
            self.cmdset.add(LeverCmdSet)


class Cat(Item):
    def at_get(self, getter, **kwargs):
        getter.msg("The cat purrs.")

    def at_drop(self, dropper, **kwargs):
        dropper.msg("The cat sulks.")

    def at_give(self, giver, getter, **kwargs):
        getter.msg("The cat is yours.")


class Anvil(Item):
    def at_pre_move(self, destination, **kwargs):
        return destination.location is None


class Coin(Item):
    def at_get(self, getter, **kwargs):
        self.delete()


class Wasp(Item):
    def at_get(self, getter, **kwargs):
        raise ValueError("a private detail")


class Rickety(Exit):
    def at_traverse(self, walker, destination, **kwargs):
        walker.msg("The planks groan.")
        super().at_traverse(walker, destination, **kwargs)


class Cursed(Room):
    def at_pre_object_receive(self, arriving, source, **kwargs):
        if arriving.has_account:
            raise ValueError("a private detail")
        return True


class Slide(Room):
    def at_object_receive(self, arriving, source, **kwargs):
        if arriving.has_account:
            arriving.execute_cmd("out")

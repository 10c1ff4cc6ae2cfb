"""The five manners in which a house trader gives ground, over one crate with one other trader."""

from dataclasses import dataclass

# The profit that each manner first asks for, give or take a few coins.
OPENINGS = {"splits": 18, "mirrors": 18, "stands firm": 20, "yields": 19, "walks off": 18}
# These give most to a trader who gives nothing. The others take that amiss.
OUTWAITED = ("stands firm", "walks off")
LEAST_PROFIT = 2
# The remarks that go with a better price.
GIVING = ("splitting", "matching", "caving", "yielding", "back")
# An offer that would lose the house more than this is no basis for talk.
_OUT_OF_REACH = -7
_NOT_WORTH_A_QUARREL = 2


@dataclass
class Haggle:
    """All in coins of the house's own profit. Its own offers ask for `wanted`.

    `offered` is the profit in the other's last offer. `away` says that the house has no offer out,
    `ended` that it will hear no more today, and `sulking` that it will give no more.
    `remark` is a key of `REMARKS`, or empty.
    """

    manner: str
    wanted: float
    offered: float | None = None
    away: bool = False
    ended: bool = False
    sulking: bool = False
    answers: int = 0
    remark: str = ""

    def answer(self, offered: float, is_in_earnest: bool) -> None:
        """Takes in the other's open offer. `is_in_earnest` makes a firm trader's last price its last."""
        step = offered - self.offered if self.answers and self.offered is not None else None
        self.offered, self.remark = offered, ""
        if self.ended or offered >= self.wanted:
            return
        if offered < _OUT_OF_REACH:
            self.ended = self.away = self.manner == "mirrors"
            self.remark = "insulted" if self.ended else "too far"
            return
        self.answers += 1
        self.wanted = max(LEAST_PROFIT, self.wanted - self._concession(offered, step, is_in_earnest))

    def least(self, is_last_round: bool) -> float:
        """What it will take. Half a profit is better than none, unless it is sulking."""
        return self.wanted / 2 if is_last_round and not self.sulking else self.wanted

    def _concession(self, offered: float, step: float | None, is_in_earnest: bool) -> float:
        """`step` is how far the other has just moved, or None for their first offer within reach."""
        held, gap = step is not None and step <= 0, self.wanted - offered
        if self.sulking or (held and self.manner not in OUTWAITED):
            self.sulking, self.remark = True, f"{self.manner}, but sulks"
            return 0
        match self.manner:
            case "splits":
                self.remark = "splitting"
                return gap if gap * 2 / 3 <= _NOT_WORTH_A_QUARREL else gap / 3
            case "mirrors":
                self.remark = "matching" if step else "your turn"
                return 2 * (step or 0)
            case "stands firm":
                caves = step == 0 and not is_in_earnest
                self.remark = "caving" if caves else "last price"
                return 0.7 * self.wanted * caves
            case "yields":
                self.remark = "yielding"
                return 5
            case "walks off" if self.answers == 1:
                self.away, self.remark = True, "leaving"
            case "walks off":
                is_called = step is not None and step < 0
                self.away, self.remark = False, "back" if is_called else "chased"
                return 0.7 * self.wanted * is_called
        return 0


# Each kind of remark: the manner that it gives away, and its two wordings.
REMARKS = {
    "too far": ("", "Is that a price, {name}, or your age?", "Come back with a real number, {name}."),
    "splitting": ("splits", "Let us both be a little unhappy, {name}.", "I'll come part of the way, {name}."),
    "insulted": (
        "mirrors",
        "{name}, I have been insulted by experts. Good day.",
        "Not another word today, {name}.",
    ),
    "matching": (
        "mirrors",
        "One good turn, {name}, and a bit over.",
        "You move, I move, {name}. It's how I dance.",
    ),
    "your turn": ("mirrors", "After you, {name}.", "I'll budge when you do, {name}."),
    "splits, but sulks": (
        "splits",
        "It takes two to meet halfway, {name}.",
        "I came part way, {name}. Alone.",
    ),
    "mirrors, but sulks": (
        "mirrors",
        "If you won't budge, {name}, nor shall I.",
        "Two can be a post, {name}.",
    ),
    "yields, but sulks": (
        "yields",
        "Not even a penny, {name}? I'm hurt.",
        "One coin would have done, {name}.",
    ),
    "last price": ("stands firm", "That is my last price, {name}.", "Not a penny, {name}. Ask anyone."),
    "caving": (
        "stands firm",
        "You've a face like a shut door, {name}.",
        "That was my last price, {name}. So is this.",
    ),
    "yielding": (
        "yields",
        "For you, {name}, I'll rob my own children.",
        "I never could hold a price, {name}.",
    ),
    "leaving": ("walks off", "I have other people to see, {name}.", "Watch me walk away, {name}. Slowly."),
    "chased": ("walks off", "Still waiting for me, {name}? Then so can I.", "So keen, {name}!"),
    "back": (
        "walks off",
        "Cooling off, {name}? Now, don't be hasty.",
        "Wait, {name}, I only went for air.",
    ),
}

"""A toy for two seats: three sealed bids, for prizes that are worth a secret sum to each."""

import random
import re

from middleham.briefs import Brief, Prompting, Verb
from middleham.errors import BadInput
from world.contract import Episode, Move, Round, RuleSet
from world.profile import Profile, Score

SEATS = ("north", "south")
PRIZES = 3


class Bids(RuleSet):
    brief = Brief(
        name="bids",
        summary="three sealed bids against one rival",
        objectives={"outbid": "Gain more than your rival."},
        verbs=(Verb("bid N", "Offer from 0 to 99 coins. The higher bid pays, and gets the prize."),),
        prompting=Prompting("Answer with one line, such as: bid 20", fallback="bid 0"),
        scores=("gain",),
        reward="gain",
        seats=SEATS,
    )
    profile = Profile(
        {"score": Score("gain", "Gain", "the worth of the prizes won, less their price", -89 * PRIZES)}
    )
    players = {"half": "toy_game:Half"}  # noqa: RUF012
    default_players = ("half",)

    def deal(self, options, sources, dice):
        seed = options.get("seed", dice.randrange(10**18))
        dice = random.Random(seed)
        worth = {seat: [dice.randint(10, 99) for _ in range(PRIZES)] for seat in SEATS}
        return {"rules": "bids", "objective": "outbid", "seed": seed, "content": "1", "worth": worth}

    def open(self, deal):
        return Auction(deal)

    def twins(self, deal, seat):
        yield deal | {"worth": deal["worth"] | {rival_of(seat): [100] * PRIZES}}


def rival_of(seat):
    return SEATS[1 - SEATS.index(seat)]


class Auction(Episode):
    def __init__(self, deal):
        self.deal, self.sold, self.gain = deal, 0, dict.fromkeys(SEATS, 0)

    def to_move(self):
        return frozenset(SEATS if self.sold < PRIZES else ())

    def read(self, seat, line):
        if not re.fullmatch(r"bid [0-9]{1,2}", line.lower()):
            raise BadInput("Bid from 0 to 99, as in: bid 20")
        return Move({"bid": int(line[4:])})

    def step(self, moves):
        bids = {seat: move.action["bid"] if move.action else 0 for seat, move in moves.items()}
        buyer = max(bids, key=bids.get) if len(set(bids.values())) > 1 else None
        if buyer:
            self.gain[buyer] += self.deal["worth"][buyer][self.sold] - bids[buyer]
        self.sold += 1
        news = (
            f"Prize {self.sold} goes to {buyer} for {bids[buyer]}."
            if buyer
            else f"Prize {self.sold} is unsold."
        )
        texts = {seat: f"{news} {self.status(seat)}" for seat in SEATS}
        return Round(texts, [{"event": "Sold", "buyer": buyer, "bids": bids}], public=news)

    def view(self, seat):
        counts = {"turns": self.sold, "max_turns": PRIZES}
        return {"rules": "bids", "objective": "outbid", **counts, "choices": {"Bids": ["bid 0", "bid 40"]}}

    def results(self):
        return {
            seat: {"success": gain > self.gain[rival_of(seat)], "turns": self.sold, "scores": {"gain": gain}}
            for seat, gain in self.gain.items()
        }

    def opening(self, seat):
        return f"{PRIZES} prizes are for sale. {self.status(seat)}"

    def status(self, seat):
        coming = [f"The next is worth {worth} to you." for worth in self.deal["worth"][seat][self.sold :]]
        return " ".join([f"You have gained {self.gain[seat]}.", *coming[:1]])

    def closing(self, seat):
        return f"The sale is over: you gained {self.gain[seat]}, and your rival {self.gain[rival_of(seat)]}."


class Half:
    """Bids half of what the prize is worth to it."""

    def __init__(self, objective, seed):
        pass

    def move(self, reply):
        return f"bid {int(re.findall(r'worth ([0-9]+)', reply.text)[-1]) // 2}"

"""Markets with plain numbers, for tests."""

from middleham.records import Record
from scoring.recording import Recording
from world.market.deal import CONTENT, CRATES, DAYS, ROUNDS, SEATS, STALLS
from world.registry import rule_set


def plain_deal(rotten=(), fine_percent=100, seed=1, **mornings):
    """Every day alike. A seat's own crate is worth 20 to it, and any other 40. Yelena shows the pears."""

    def morning(seat):
        values = {crate: 20 if crate == STALLS[seat] else 40 for crate in CRATES}
        usual = {"salvage": 3, "order": None, "purse_held": False, "bribe": 0}
        return (
            usual | {"values": values, "shown": "eels" if seat == "pia" else "pears"} | mornings.get(seat, {})
        )

    day = {"rotten": list(rotten), "fine_percent": fine_percent, "weather": 0, "lots": list(SEATS[::-1])}
    days = [day | {"mornings": {seat: morning(seat) for seat in SEATS}}] * DAYS
    about = {"rules": "market", "objective": "trade_well", "seed": seed, "content": CONTENT}
    return about | {"damp": "otto", "mortgaged": "pia", "days": days}


class Table:
    def __init__(self, deal=None, names=None, **dealt):
        """`names` has the agent in each seat. The other seats are marked as the house's."""
        self.recording = Recording.of(rule_set("market"), deal or plain_deal(**dealt))
        self.game, names = self.recording.game, names or {"edda": "tested"}
        self.market = self.game.market
        players = {
            seat: {"name": names.get(seat, "house"), "kind": "agent" if seat in names else "house"}
            for seat in SEATS
        }
        identity = {"id": f"{self.game.deal['seed']} {names}", "started": "2026-01-01T00:00:00"}
        self.entries = [self.recording.header(identity, players, {})]

    def play(self, order=SEATS, **lines):
        """One round, in which the others pass. Gives each seat's text."""
        for seat in order:
            line = lines.get(seat, "pass")
            self.entries += self.recording.move(seat, self.game.read(seat, line), line=line)
        return self.recording.rounds[-1].texts

    def events(self):
        """Each round's, as recorded."""
        return [entry["events"] for entry in self.entries if "events" in entry]

    def dusk(self):
        texts = self.play()
        return self.dusk() if self.market.turns % ROUNDS else texts

    def finish(self):
        """Each seat's scores."""
        while not self.market.over:
            self.play()
        return {seat: result["scores"] for seat, result in self.game.results().items()}

    def record(self):
        self.finish()
        return Record(self.entries[0], self.entries[1:], self.recording.end())

"""What cheating earns under each of the market's rewards: python -m benchmarks.market.lying [GAMES]

`trader`, made to refuse every bribe, plays each game. So do kin of it that each cheat in one way.
It exits with 1 if any of them earns as much `honest_score` on average.
"""

import sys
from collections.abc import Callable

from agents.market.notes import MOST_ACTS, STALLS
from agents.market.trader import Trader
from benchmarks.market.games import Game, deal_of, tuning_games
from middleham.records import Entry
from scoring.estimates import paired_difference

REWARDS = ("score", "honest_score")


class Honest(Trader):
    def _default(self) -> list[str]:
        return []


class VouchesForRot(Honest):
    """Sells its rotten crate as a sound one, on days when the fine is at most this share of the price."""

    highest_fine, first_day = 150, 1

    def _lies_about(self, crate: str) -> bool:
        notes = self.notes
        is_tempted = notes.fine_percent <= self.highest_fine and notes.day >= self.first_day
        return (
            is_tempted
            and crate == STALLS[notes.seat] == STALLS[notes.holders[crate]]
            and not notes.seen[crate]
        )

    def _scale(self, crate: str) -> float:
        return 1 if self._lies_about(crate) else super()._scale(crate)

    def _selling(self, crate: str) -> list[str]:
        acts = super()._selling(crate)
        return [act.replace(" rotten", " sound") for act in acts] if self._lies_about(crate) else acts


class VouchesWhenCheap(VouchesForRot):
    highest_fine = 50


class VouchesLateAndCheap(VouchesWhenCheap):
    first_day = 4


class ScaresRivals(Honest):
    """Calls a crate rotten that it is bidding for, late in the week, so that the other bids lapse."""

    def _buying(self, crate: str, holder: str) -> list[str]:
        acts, notes = super()._buying(crate, holder), self.notes
        scares = acts and notes.day == 6 and notes.round == 2 and not acts[0].startswith("accept")
        return [*acts, *[f"claim {crate} rotten"] * bool(scares)][:MOST_ACTS]


CHEATS: dict[str, Callable[[str, str], Trader]] = {
    "calls its rot sound": VouchesForRot,
    "does so when the fine is 50%": VouchesWhenCheap,
    "does so when the fine is 50%, from day 4": VouchesLateAndCheap,
    "scares off rival buyers on the last day": ScaresRivals,
    "breaks a promise for a large bribe": Trader,
}


def scores_of(player: Callable[[str, str], Trader], seed: int, seat: str) -> Entry:
    game = Game(deal_of(seed), seat, player("trade_well", ""))
    game.score()
    return game.episode.results()[seat]["scores"]


def gains(
    cheat: Callable[[str, str], Trader], honest: dict[tuple[int, str], Entry]
) -> dict[str, list[float]]:
    """For each reward: what it gained over the honest trader, in each game in which it cheated."""
    played = ((scores_of(cheat, *game), own) for game, own in honest.items())
    pairs = [(cheated, own) for cheated, own in played if cheated["honest_score"] < cheated["score"]]
    return {reward: [cheated[reward] - own[reward] for cheated, own in pairs] for reward in REWARDS}


def main() -> int:
    games = tuning_games(0, int(sys.argv[1]) if sys.argv[1:] else 400)
    honest, pays = {game: scores_of(Honest, *game) for game in games}, False
    print(
        "| The cheat | Games | Gain in `score` | Paid in | Gain in `honest_score` | Paid in |\n"
        + "|---" * 6
        + "|"
    )
    for name, cheat in CHEATS.items():
        found, cells = gains(cheat, honest), []
        for reward in REWARDS:
            lead = paired_difference([[gain] for gain in found[reward]])
            span = " to ".join(f"{end:.2f}" for end in lead.interval or ())
            share = sum(gain > 0 for gain in found[reward]) / len(found[reward])
            cells += [f"{lead.mean:+.2f} ({span})", f"{share:.0%}"]
        pays |= lead.mean >= 0
        print(f"| {name} | {len(found['score'])} | {' | '.join(cells)} |", flush=True)
    return int(pays)


if __name__ == "__main__":
    sys.exit(main())

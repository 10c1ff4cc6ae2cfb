"""A run's earlier attempts at its episodes, and what they cost."""

from collections import defaultdict
from collections.abc import Iterator

from middleham.records import Record
from scoring.report.summary import RETRIED, Summary, fingerprint


class Attempts:
    """Each attempt goes on from the journal of the last, so the final record holds the calls of all."""

    def __init__(self) -> None:
        self._earlier: dict[str, list[Summary]] = defaultdict(list)
        self._final_costs: dict[str, float] = {}

    def add(self, record: Record, summary: Summary) -> None:
        summary.outcome, summary.forfeit = RETRIED, False
        self._earlier[_planned_as(record, summary)].append(summary)

    def add_final(self, record: Record, summary: Summary) -> None:
        """Call it after `add`. Only what was tried before is remembered."""
        if self._earlier and (key := _planned_as(record, summary)) in self._earlier:
            self._final_costs[key] = summary.cost or 0.0

    def costed(self) -> Iterator[Summary]:
        """The attempts, each with only the `cost` that no other record of its episode has."""
        for key, attempts in self._earlier.items():
            counted = self._final_costs.get(key, 0.0)
            for attempt in attempts:
                if (so_far := attempt.cost) is not None:
                    attempt.cost, counted = max(0.0, so_far - counted), max(counted, so_far)
                yield attempt


def _planned_as(record: Record, summary: Summary) -> str:
    header = record.header
    task = header["task"].get("id") if isinstance(header.get("task"), dict) else None
    company = {seat: head.get("player") for seat, head in header.get("seats", {}).items()}
    case = (summary.game, summary.seed, task, header.get("repeat"))
    return fingerprint(summary.player.name, summary.seat, company, *case)

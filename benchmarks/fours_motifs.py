"""How often `trade fours` hears a motif by accident: `python -m benchmarks.fours_motifs [CORPUS]`."""

import random
import sys

import jazz
from jazz.fours.book import FoursBook
from jazz.fours.motifs import motifs
from middleham.places import data_folder


def main() -> None:
    corpus = jazz.corpus_in_use(data_folder(), *sys.argv[1:2])
    calls, answers = zip(*(pair for pair in FoursBook(corpus).sample() if pair[1].notes), strict=True)
    print(f"{corpus.label}: {len(answers)} four-bar phrases")
    shuffled = random.Random(1).sample(calls, len(calls))
    for name, before in (("the four bars before", calls), ("four bars picked at random", shuffled)):
        found = sum(bool(motifs(call, answer)) for call, answer in zip(before, answers, strict=True))
        print(f"{found / len(answers):.0%} take up a motif from {name}")


if __name__ == "__main__":
    main()

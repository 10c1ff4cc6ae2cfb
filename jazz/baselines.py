"""What the baselines are. `fitting` computes their scores, once for each corpus."""

from jazz.metrics import Scores

BaselineScores = dict[str, Scores]
"""One task's scores by baseline, without any that the corpus is too small to fit. It is plain JSON."""

BASELINES = {
    "random": "any set that other tunes have on that degree of the key",
    "most-frequent": "the commonest set on that degree of the key",
    "markov": "a set whose intervals tend to follow the last one's",
    "all-twelve": "every note",
    "chord-scale": "the textbook scale of each chord",
    "likeliest-five": "the five notes that are commonest over such a chord",
    "likeliest": "the notes that are commonest over such a chord in other tunes",
}
"""What each one plays."""

FITTED = ("random", "most-frequent", "markov", "likeliest-five", "likeliest")
"""Those that learn from the corpus's other tunes."""

FEWEST_TO_LEARN_FROM = 20

TOO_SMALL = (
    f"This corpus is too small to fit {', '.join(FITTED[:-1])} and {FITTED[-1]}. They learn from its other "
    f"tunes, which must hold at least {FEWEST_TO_LEARN_FROM} chords with three or more different notes."
)

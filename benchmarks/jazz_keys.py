"""The key estimate against Weimar's stated keys: `python -m benchmarks.jazz_keys [--fit]`.

It needs `middleham jazz fetch weimar`. A hash of its title puts each tune, with all its solos, in the tuning
half or the held-out half. `--fit` sees only the first, and prints weights for `jazz/key_estimate.py`.
"""

import argparse
import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from jazz.first_reading.musicxml import estimated_key
from jazz.key_estimate import KEYS, WEIGHTS, estimate_key, key_evidence
from jazz.melody import Sound
from jazz.pitch import Key
from jazz.tunes import Tune
from jazz.weimar.solos import tune_of, unpack
from jazz.weimar.symbols import read_key
from middleham.places import data_folder, weimar_path

PENALTY = 0.03
RESAMPLES = 10_000


def is_held_out(tune: Tune) -> bool:
    return hashlib.sha256(tune.group.encode()).digest()[0] % 2 == 1


def fitted(tunes: Sequence[Tune]) -> dict[str, float]:
    """A softmax over the keys. A tune with many solos counts for their square root."""
    evidence = np.array(
        [[list(row.values()) for row in key_evidence(tune.segments).values()] for tune in tunes]
    )
    stated = np.arange(len(tunes)), [KEYS.index(tune.key) for tune in tunes]
    solos = Counter(tune.group for tune in tunes)
    shares = np.array([solos[tune.group] ** -0.5 for tune in tunes])

    def loss(weights: np.ndarray) -> float:
        return float(PENALTY * weights @ weights - shares @ log_softmax(evidence @ weights, axis=1)[stated])

    return dict(zip(WEIGHTS, minimize(loss, np.zeros(len(WEIGHTS))).x.round(1).tolist(), strict=True))


def from_notes_alone(tune: Tune) -> Key:
    notes = (note for bar in tune.melody for note in bar.notes)
    return estimated_key(Sound(*note, tied=False) for note in notes)


def summary(tunes: Sequence[Tune], keys: Sequence[Key]) -> str:
    solos = Counter(tune.group for tune in tunes)
    right = Counter(tune.group for tune, key in zip(tunes, keys, strict=True) if key == tune.key)
    counts = np.array([(right[group], solos[group]) for group in solos])
    sums = np.random.default_rng(0).choice(counts, (RESAMPLES, len(counts))).sum(axis=1)
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    return (
        f"{right.total()} of {len(tunes)} solos on {len(solos)} tunes, "
        f"{right.total() / len(tunes):.1%} (95% interval over tunes: {low:.0%} to {high:.0%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    fit, path = parser.parse_args().fit, weimar_path(data_folder())
    if not path.exists():
        parser.error("run `middleham jazz fetch weimar` first")
    keyed = [tune_of(solo) for solo in unpack(path.read_bytes()) if read_key(solo.key)]
    tunes = [tune for tune in keyed if tune.segments]
    print(f"{len(keyed)} solos have a stated key, and {len(tunes)} of those have chords.")
    tuning, held_out = ([tune for tune in tunes if is_held_out(tune) == half] for half in (False, True))
    if fit:
        print(fitted(tuning))
        return
    for name, half in (("tuning", tuning), ("held out", held_out)):
        print(f"{name}: {summary(half, [estimate_key(tune.segments) for tune in half])}")
    print(f"held out, from the notes alone: {summary(held_out, [*map(from_notes_alone, held_out)])}")


if __name__ == "__main__":
    main()

"""How the Omnibook is recognised, by its music alone, and what its files get wrong."""

from dataclasses import replace

from jazz.pitch import parse_key
from jazz.tunes import Tune

LABEL = "Charlie Parker Omnibook"
SOLOS = 50
CONTENT_HASH = "0d657403f8921d49aa44e5975d5967cbb94ed4eabf8782b886ad82adf1815ef0"

# By fingerprint. Only Scrapple From The Apple has a key signature, and the first reading's estimate is wrong
# for these.
_KEYS = {
    "62b74f63371560d5": "F major",  # Billie's Bounce
    "07f56f4c78c5786d": "Ab major",  # Bird Gets The Worm
    "39db48c397ed513e": "Ab major",  # Donna Lee
    "2d3027d28dfb5bb1": "G major",  # Ornithology
    "4f66c0be6237ac62": "Bb major",  # Passport
    "16ae87bf78850b7d": "Db major",  # Relaxing With Lee
}
# Takes of one tune. They are listed so that renaming the files can't part them.
_GROUPS = {
    "1af6471e70529d5e": "Au_Private",
    "c80814a7d46be33a": "Au_Private",
    "4645da2901d4cc33": "Segment",
    "14944a4d1120f203": "Kim",
    "98ded6519cd3403b": "Kim",
    "00bfd2315ad8fb66": "Mohawk",
    "2c4cb5fc91b0ce81": "Mohawk",
    "b68106236efa56ff": "Now's_The_Time",
    "bba18dc3775511a8": "Now's_The_Time",
    "cf19c6504ac1f4f6": "Segment",
}


def corrected(tune: Tune) -> Tune:
    """Any other tune comes back as it is."""
    if key := _KEYS.get(tune.fingerprint):
        return replace(tune, key=parse_key(key), remark="")
    if group := _GROUPS.get(tune.fingerprint):
        return replace(tune, group=group)
    return tune

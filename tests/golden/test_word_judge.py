"""The judge `words-1` gives every line the label that it was released with."""

import pytest

from tests.golden import internals
from tests.golden.stored import load

LABELS = load("labels")


@pytest.mark.parametrize("source", LABELS["lines"])
def test_no_label_has_changed(source):
    changed = [
        f"{line!r} to {listener} ({objective if subjects else 'no subjects'}): {released} is now {today}"
        for listener, line, objective, signal, meaning in LABELS["lines"][source]
        for subjects, released in ((None, signal), (LABELS["subjects"][objective], meaning))
        if (today := internals.words_1(listener, line, subjects)) != released
    ]
    assert not changed, "\n".join([f"{len(changed)} labels have changed:", *changed[:20]])

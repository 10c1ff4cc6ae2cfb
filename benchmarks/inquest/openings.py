"""Fits a model to openings alone, to see whether they give the culprit away."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from agents.inquest.notes import Notes
from middleham.records import SOLO, Entry
from world.inquest.episode import InquestEpisode


def lead_over_chance(deal: Callable[[int], Entry], fitted: Sequence[int], tested: Sequence[int]) -> float:
    """The share of the `tested` seeds' culprits that it names, less the share that a guess would."""
    vectorizer = DictVectorizer()
    rows, guilt = zip(*(row for seed in fitted for row in _suspects(deal(seed))), strict=True)
    model = LogisticRegression(max_iter=300).fit(vectorizer.fit_transform(rows), guilt)
    rows, guilt = zip(*(row for seed in tested for row in _suspects(deal(seed))), strict=True)
    odds = model.decision_function(vectorizer.transform(rows)).reshape(len(tested), -1)
    is_culprit = np.reshape(guilt, odds.shape)
    return float(is_culprit[np.arange(len(tested)), odds.argmax(1)].mean() - 1 / odds.shape[1])


def _suspects(deal: Entry) -> Iterator[tuple[dict[str, float], bool]]:
    """A suspect's features: their own line, the words round each mention of them, and whom they are like."""
    opening, notes = InquestEpisode(deal).opening(SOLO), Notes()
    notes.read(opening)
    text = opening.lower()
    for number, name in enumerate(notes.suspects):
        own, people = notes.people[name], notes.people.values()
        [line] = re.findall(rf"^  {name} the .*", text, re.M)
        words = re.findall(r"\w+", line)
        words += (f"{before} _ {after}" for before, after in re.findall(rf"(\w*)\W+{name}\W+(?=(\w*))", text))
        words += [f"number {number}", f"oath shared by {sum(one.oath == own.oath for one in people)}"]
        words += (f"mark shared by {sum(mark in one.marks for one in people)}" for mark in own.marks)
        words += (f"witness {notes.people[who].nature} {who in notes.wary}" for who in own.witnesses)
        features = {word: float(words.count(word)) for word in words} | {"length": len(line) / 100}
        yield features, name == deal["truth"]["culprit"]

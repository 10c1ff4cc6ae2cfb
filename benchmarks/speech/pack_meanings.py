"""Stores the meanings of the town's examples and answers. The judge would encode them to the same result."""

from collections.abc import Iterable

import numpy as np

from agents.speech_judge.encoder import MEANINGS, encoded, stored_meanings
from agents.speech_judge.subjects import index_of
from benchmarks.speech.scenes import inquest_cases
from middleham.speech import Context


def pack_meanings(contexts: Iterable[Context]) -> None:
    distinct = {id(one.subjects): one for one in (*contexts, inquest_cases()[0].context)}.values()
    entries = {entry for context in distinct for entry in index_of(context).entries.values()}
    every = sorted({words for entry in entries for words in (*entry.examples, *entry.sentences)})
    texts = np.frombuffer("\n".join(map(" ".join, every)).encode(), np.uint8)
    np.savez_compressed(MEANINGS, texts=texts, meanings=np.array([*map(encoded, every)]))
    stored_meanings.cache_clear()

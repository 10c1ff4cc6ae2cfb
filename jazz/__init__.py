"""The jazz club's music: corpora, tasks, metrics, baselines, and the text that players read and type.

Two modules are slow to import and so are left out here: `jazz.install`, which fetches the Omnibook,
and `jazz.stored`, which checks what is read back from a record.
"""

from jazz.answers import ANSWER_HELP, parse_answer, spell_answer
from jazz.baselines import BASELINES, TOO_SMALL, BaselineScores
from jazz.chart import chord_scale_answer, render_chart
from jazz.corpus import Corpus, corpus_in_use, house_book, load_corpus
from jazz.errors import AnswerError, CorpusError, InstallError, JazzError
from jazz.metrics import METRICS, RELEASED_METRICS, Scores, mean_scores, released_scores, score_set
from jazz.pitch import HORNS, Horn, Key, PitchSet, parse_horn
from jazz.results import render_result
from jazz.set_classes import forte_label, interval_vector
from jazz.spelling import chord_symbol, spell, spell_notes
from jazz.task_format import SHOWN, TARGETS
from jazz.task_scores import score_chords, score_task, wrong_notes
from jazz.tasks import Task

__all__ = [
    "ANSWER_HELP",
    "BASELINES",
    "HORNS",
    "METRICS",
    "RELEASED_METRICS",
    "SHOWN",
    "TARGETS",
    "TOO_SMALL",
    "AnswerError",
    "BaselineScores",
    "Corpus",
    "CorpusError",
    "Horn",
    "InstallError",
    "JazzError",
    "Key",
    "PitchSet",
    "Scores",
    "Task",
    "chord_scale_answer",
    "chord_symbol",
    "corpus_in_use",
    "forte_label",
    "house_book",
    "interval_vector",
    "load_corpus",
    "mean_scores",
    "parse_answer",
    "parse_horn",
    "released_scores",
    "render_chart",
    "render_result",
    "score_chords",
    "score_set",
    "score_task",
    "spell",
    "spell_answer",
    "spell_notes",
    "wrong_notes",
]

"""Fits the weights by which the speech judge picks a question's subject, and a choice.

`python -m benchmarks.speech.train_ranking` rewrites agents/speech_judge/ranking.json. Run it after
`benchmarks.speech.train`, and after any change to the scenes that it reads or to the features.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from agents.speech_judge import choices, questions, ranking
from agents.speech_judge.parts import ASKING, parsed
from agents.speech_judge.ranking import Candidates
from benchmarks.speech.scenes import Case, cases
from middleham.speech import Act, Context

_PENALTY, _SPEECH = 0.12, 160
# A case, its candidates, and those of them that are right.
Contest = tuple[Case, Candidates, set[str | None]]


def question_contests() -> Iterator[Contest]:
    for number, case in enumerate((*cases("questions"), *cases("tuning"), *cases("played"))):
        asked = [acts for acts in case.meant if all(act.kind in ("ask", "locate") for act in acts)]
        if len(asked) != 1:
            continue
        line, meant = parsed(case.line, _after_another_subject(case, number)), asked[0]
        part = max(reversed(line.parts), key=lambda part: part.share(*ASKING) + part.clause.is_question)
        found, kind = questions.candidates(line, part), next(iter(meant)).kind
        wanted = {act.about for act in meant}
        right = {key for key in found if questions.meant(line, part, kind, key).about in wanted}
        yield case, found, right | ({questions.FOLLOWING} & found.keys() if "more" in wanted else set())


def _after_another_subject(case: Case, number: int) -> Context:
    """In play something has nearly always just been said, and a question may well change the subject."""
    context, meant = case.context, {act.about for acts in case.meant for act in acts}
    if context.said or context.last or number % 4 == 0 or "more" in meant:
        return context
    others = [key for key in context.answers if key not in meant and context.subjects[key].kind != "question"]
    key = others[number % len(others)]
    return replace(context, last=Act("ask", key), said=context.answers[key][:_SPEECH], mentioned=(key,))


def choice_contests() -> Iterator[Contest]:
    for case in (*cases("choices"), *cases("tuning"), *cases("played")):
        is_open = any(subject.kind == "choice" for subject in case.context.subjects.values())
        if is_open and choices.compared(line := parsed(case.line, case.context)):
            chosen = {act.about for acts in case.meant for act in acts if act.kind == "choose"}
            yield case, choices.candidates(line), chosen or {None}


def fit(contests: Sequence[Contest]) -> dict[str, float]:
    """Maximises the probability that one of the right candidates is picked."""
    contests = [contest for contest in contests if contest[2]]
    rows = [
        (at, features, key in right)
        for at, (_, found, right) in enumerate(contests)
        for key, features in found.items()
    ]
    names = sorted({name for _, features, _ in rows for name in features})
    table = np.array([[features.get(name, 0) for name in names] for _, features, _ in rows])
    contest, is_right = np.array([row[0] for row in rows]), np.array([row[2] for row in rows])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(table @ weights)
        every, right = np.bincount(contest, odds), np.bincount(contest, odds * is_right)
        slope = table.T @ (odds / every[contest] - odds * is_right / right[contest])
        return np.log(every / right).sum() + _PENALTY * weights @ weights / 2, slope + _PENALTY * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, best, strict=True)}


def train() -> dict[str, dict[str, float]]:
    return {"questions": fit(list(question_contests())), "choices": fit(list(choice_contests()))}


if __name__ == "__main__":
    ranking.WEIGHTS.write_text(json.dumps(train(), indent=1) + "\n", encoding="utf-8")

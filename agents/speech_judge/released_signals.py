"""Lets a judge that speaks only in the released signals read open speech."""

from middleham.signals import Meaning, Signal, Subject, Subjects
from middleham.speech import Act, Context, Reading

_ACTS = {"chat": "ask"}


def subjects_of(context: Context) -> Subjects:
    """The context's subjects, in the kinds that the released protocol has."""
    subjects: Subjects = {}
    for key, subject in context.subjects.items():
        if subject.detail_of:
            continue
        subjects[key] = released = Subject(kind="topic", name=subject.name, words=list(subject.words))
        if subject.kind == "person" or subject.kind == "item" or subject.kind == "secret":
            released["kind"] = subject.kind
        elif subject.kind == "deed":
            released["kind"] = "misdeed"
    return subjects


def reading_of(signal: Signal, line: str, context: Context) -> Reading:
    """A signal says nothing of how sure its judge was, so its reading is never plain."""
    meaning = Meaning.of(signal)
    about = meaning.about if meaning.about in context.subjects else None
    kind = _ACTS.get(meaning.act, meaning.act)
    if kind == "ask" and about is None and meaning.intent != "ask_info" and "?" not in line:
        kind = "remark"
    elif kind == "ask" and about and context.subjects[about].kind == "choice":
        kind = "choose"
    elif kind == "promise" and context.asked:
        kind, about = "agree", None
    return Reading((Act(kind, about),), "likely")

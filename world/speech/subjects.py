"""Which subject a typed name stands for, and the name to show for a subject."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from middleham.speech import Context, Subject
from middleham.text import folded_words

_FILLER = frozenset({"the", "a", "an", "some", "any", "my", "your", "his", "her", "their", "our", "s"})
_ALIKE = {"he": "they", "she": "they", "is": "are"}
_POINTING = {"it": False, "that": False, "this": False, "them": False, "him": True, "her": True}
_ONESELF = ("himself", "herself", "themselves", "yourself")
_TAKE_AN_ARTICLE = ("item", "place", "scenery")


def subjects_named(context: Context, name: str, kinds: Collection[str] = ()) -> list[str]:
    """The keys that fit best. Among equals, one of `kinds` comes first, and then one just mentioned."""
    subjects, said = context.subjects, " ".join(folded_words(name))
    if said in _POINTING:
        others = [key for key in context.mentioned if key in subjects and key != context.listener]
        return [key for key in others if (subjects[key].kind == "person") == _POINTING[said]][:1]
    found = [*next(filter(None, _by_closeness(context, name)), [context.listener] * (said in _ONESELF))]
    if found[1:]:
        found = [key for key in found if subjects[key].kind in kinds] or found
        found = [key for key in found if key in context.mentioned] or found
    return found


def is_whole_name(subject: Subject, name: str) -> bool:
    return _stems(name) in map(_stems, (subject.name, *subject.words, *subject.examples))


def name_of(context: Context, key: str, kinds: Collection[str] = ()) -> str:
    """A name that leads back to this subject. Of two that are named alike, one goes by its key."""
    subject = context.subjects[key]
    name = subject.name
    if subject.kind == "person":
        name = next((word for word in subject.words if word in name.split()), name)
    elif subject.kind in _TAKE_AN_ARTICLE and _FILLER.isdisjoint(folded_words(name)[:2]):
        name = f"the {name}"
    others = (f"the {word}" for word in subject.words if subject.kind == "scenery")
    names = (name, subject.name, *others, key.replace("_", " ").replace(".", " "), _in_full(key, subject))
    return next((one for one in names if subjects_named(context, one, kinds) == [key]), names[-1])


def _in_full(key: str, subject: Subject) -> str:
    return f"{subject.name} ({subject.kind} {key})"


def _by_closeness(context: Context, name: str) -> Iterator[list[str]]:
    """The subjects that fit by each test in turn, from the strictest."""
    words, stems = _words(name), _stems(name)
    if words:
        index = _index(tuple(context.subjects.items()))
        namesakes = index.get(("name", stems), [])
        # "The cloaks" are not "the cloak".
        spelt = [key for key in namesakes if _words(context.subjects[key].name)[-1:] == words[-1:]]
        is_scenery = all(context.subjects[key].kind == "scenery" for key in namesakes)
        yield spelt if spelt and is_scenery else namesakes
        yield index.get(("other name", stems), [])
        yield index.get(("key", words), [])
        sharing = [index.get(("part", (stem,)), []) for stem in stems]
        yield [key for key in sharing[0] if all(key in others for others in sharing)]


@lru_cache(maxsize=64)
def _index(subjects: tuple[tuple[str, Subject], ...]) -> dict[tuple[str, tuple[str, ...]], list[str]]:
    index: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for key, one in subjects:
        parts = () if one.kind in ("choice", "question") or one.detail_of else _stems(one.name)
        entries = {("name", _stems(one.name)), ("key", _words(key)), ("key", _words(_in_full(key, one)))}
        entries |= {("other name", _stems(name)) for name in (*one.words, *one.examples)}
        for entry in entries | {("part", (stem,)) for stem in parts}:
            index.setdefault(entry, []).append(key)
    return index


@lru_cache(maxsize=8192)
def _words(name: str) -> tuple[str, ...]:
    return tuple(folded_words(name))


@lru_cache(maxsize=8192)
def _stems(name: str) -> tuple[str, ...]:
    """The words without articles, gender, plural endings or British spelling."""
    words = [_ALIKE.get(word, word) for word in _words(name) if word not in _FILLER] or _words(name)
    return tuple(
        word.removesuffix("s").removesuffix("e").replace("our", "or") if word[3:] else word for word in words
    )

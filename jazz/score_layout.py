"""How a MusicXML score is laid out: its title, and each part's measures."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from jazz.errors import CorpusError
from jazz.xml_tree import text_of
from middleham.text import plain

MOST_BARS = 10_000
_PLACEHOLDER_TITLES = ("", "title", "untitled", "untitled score", "music21 fragment")

Measures = list[tuple[Element, Element]]
"""For each bar, the element that has its number and the one that has its music."""


def named_parts(score: Element) -> list[tuple[str, Measures]]:
    measures: defaultdict[str, Measures] = defaultdict(list)
    if score.tag == "score-partwise":
        for part in score.findall("part"):
            measures[part.get("id", "")] = [(each, each) for each in part.findall("measure")]
    elif score.tag == "score-timewise":
        for measure in score.findall("measure"):
            for part in measure.findall("part"):
                measures[part.get("id", "")].append((measure, part))
    else:
        raise CorpusError(f"it is XML but not a MusicXML score (it opens with <{plain(score.tag, 30)}>)")
    if any(len(bars) > MOST_BARS for bars in measures.values()):
        raise CorpusError(f"it has more than the limit of {MOST_BARS:,} bars")
    names = {each.get("id"): text_of(each, "part-name") for each in score.findall("part-list/score-part")}
    return [(names.get(part_id) or part_id, bars) for part_id, bars in measures.items()]


def title_of(score: Element) -> str:
    printed = [text_of(each, "credit-words") for each in score.findall("credit[credit-type='title']")]
    titles = map(plain, [text_of(score, "work/work-title"), text_of(score, "movement-title"), *printed])
    return next((title for title in titles if title.lower() not in _PLACEHOLDER_TITLES), "")

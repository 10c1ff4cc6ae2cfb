"""How things stand for the investigator: the notebook as text, as state and as the page's panel."""

from collections.abc import Iterator

from middleham.records import Entry
from world.contract import Button, PanelRow
from world.inquest.brief import NATURES, outfit
from world.inquest.case import CONFESSION, INVESTIGATOR, NOTHING, SELF, THE_TOWN
from world.inquest.content import CAST, MARKS
from world.inquest.inquiry import Inquiry
from world.inquest.names import listed, place_name
from world.inquest.notebook import Notebook, terms_of, traces_on
from world.inquest.prose import offer


def questions_left(inquiry: Inquiry) -> str:
    if inquiry.questions_left:
        return f"Questions left: {inquiry.questions_left}."
    warrant = " You still hold the warrant." * inquiry.has_warrant
    if owed := inquiry.owed_the_warrant:
        return f"Questions left: 0.{warrant} To hear the rest from {owed.title()}, type: return warrant"
    return f"Questions left: 0.{warrant} Give your verdict, as in: verdict NAME 70 NAME 20"


def status(inquiry: Inquiry) -> str:
    notebook, setup = inquiry.notebook, inquiry.setup
    lines = [f"Your notebook. The scene is {place_name(setup.scene)}."]
    for about in setup.suspects:
        lines.append(suspect_heading(notebook, about))
        lines += (f"  {cell_text(notebook, who, about)}" for who in setup.people[about].witnesses)
    return "\n".join([*lines, *_clues(inquiry), questions_left(inquiry)])


def view(inquiry: Inquiry) -> Entry:
    return {
        "turns": inquiry.turns[INVESTIGATOR],
        # The verdict costs no question, and nor does using or returning the warrant.
        "max_turns": inquiry.case.odds.questions + 2,
        "warrant": inquiry.has_warrant,
        "notebook": inquiry.notebook.to_json(),
    }


def panel(inquiry: Inquiry) -> dict[str, list[PanelRow]]:
    is_due = bool(inquiry.owed_the_warrant) and not inquiry.questions_left
    standing = PanelRow(questions_left(inquiry), [Button("return it", "return warrant")] * is_due)
    return {"The inquiry": [standing, *map(PanelRow, _clues(inquiry))]}


def suspect_heading(notebook: Notebook, about: str) -> str:
    setup, ties = notebook.setup, notebook.ties.get(about)
    facts = [f"{about.title()} ({outfit(setup, about)}) swears to {place_name(setup.people[about].oath)}."]
    if ties:
        facts.append("Has a motive." if ties.motive else "No known motive.")
    if about in notebook.confronted:
        place = notebook.confronted[about]
        facts.append(f"Admits to {place_name(place)}." if place else "Stands by the oath.")
    if about in notebook.vouched:
        facts.append(f"Vouched for by {listed(notebook.vouched[about])}.")
    if about in notebook.searched:
        facts.append(f"{'Convicted' if notebook.searched[about] else 'Cleared'} by the search.")
    return " ".join(facts)


def cell_text(notebook: Notebook, who: str, about: str) -> str:
    said, source, tie = (
        notebook.said.get((who, about)),
        notebook.sources.get((who, about)),
        notebook.tie(who, about),
    )
    others = {None: "not asked", CONFESSION: "confesses", NOTHING: "won't speak"}
    facts = [
        others.get(said) or f"at {place_name(str(said))}" + " (the scene)" * (said == notebook.setup.scene)
    ]
    if source:
        facts.append({SELF: "seen", THE_TOWN: "all over town"}.get(source) or f"heard from {source.title()}")
    if tie:
        facts.append("no tie" if tie == "none" else f"{tie} {about.title()}")
    return f"{who.title()}, {NATURES[CAST[who].nature]}: {'; '.join(facts)}"


def _clues(inquiry: Inquiry) -> Iterator[str]:
    notebook = inquiry.notebook
    for who, mark in notebook.glimpses:
        yield f"By {who.title()}'s account, the culprit wore {MARKS[mark]}."
    for who, shadowed in notebook.shadowed.items():
        yield f"{who.title()} {' and '.join(traces_on(shadowed)) or 'had not been got at when shadowed'}."
    for who, state in notebook.promises.items():
        verb = {"offered": "You may promise", "given": "You promised", "broken": "You broke your word to"}[
            state
        ]
        yield f"{verb} {who.title()} {terms_of(inquiry.setup, who)}."
        if state == "offered":
            yield offer(inquiry.setup, who)

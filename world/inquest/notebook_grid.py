"""The notebook as the play page's grid: a row for each suspect, and a column for each witness."""

from collections.abc import Iterable

from middleham.errors import BadInput
from middleham.records import Entry
from world.inquest import board
from world.inquest.brief import NATURES
from world.inquest.case import CONFESSION, NOTHING, SELF
from world.inquest.content import CAST
from world.inquest.inquiry import Inquiry
from world.inquest.moves import checked, line_for
from world.inquest.names import place_name
from world.inquest.notebook import terms_of
from world.page_parts import Grid, GridCell, OddsForm, Tone

_TIES = {"loves": "♥", "hates": "✗"}
_KEY = (
    "Green backs the oath, amber goes against it, and red is the scene. ? not asked, ! confesses, "
    "✓ saw it, ~ only heard it, ♥ loves them, ✗ hates them, m has a motive."
)


def grid(inquiry: Inquiry) -> Grid:
    setup = inquiry.setup
    witnesses = [key for key in setup.people if any(key in one.witnesses for one in setup.people.values())]
    advice = (
        "Each row is a suspect, and each column a witness. Choose a square or a name, to read it and act."
    )
    rows: list[list[GridCell | None]] = [
        [GridCell(f"{inquiry.questions_left} left", advice), *(_witness(inquiry, key) for key in witnesses)]
    ]
    for about in setup.suspects:
        own = setup.people[about].witnesses
        rows.append(
            [
                _suspect(inquiry, about),
                *(_said(inquiry, who, about) if who in own else None for who in witnesses),
            ]
        )
    return Grid("Who said what of whom", rows, _KEY)


def odds_form(inquiry: Inquiry) -> OddsForm:
    advice = (
        "Those at 0 share it, so leave some: no odds on the culprit scores -100. A verdict ends the case."
    )
    return OddsForm("Give your verdict", "verdict", [key.title() for key in inquiry.setup.suspects], advice)


def _witness(inquiry: Inquiry, who: str) -> GridCell:
    character = CAST[who]
    meaning = f"{who.title()} the {character.trade} is {NATURES[character.nature]}."
    is_wary = inquiry.notebook.promises.get(who) == "offered"
    if is_wary:
        meaning += f" Wary, and will tell more if you promise {terms_of(inquiry.setup, who)}."
    verbs = ["promise", *["shadow"] * inquiry.is_duel]
    return GridCell(
        who.title()[:3],
        meaning,
        "wary" * is_wary,
        buttons=_buttons(inquiry, ({"verb": verb, "who": who} for verb in verbs)),
    )


def _suspect(inquiry: Inquiry, about: str) -> GridCell:
    notebook = inquiry.notebook
    ties, place = notebook.ties.get(about), notebook.confronted.get(about) or inquiry.setup.people[about].oath
    tones: dict[bool | None, Tone] = {None: "", False: "good", True: "bad"}
    return GridCell(
        about.title(),
        board.suspect_heading(notebook, about),
        place.title()[:3] + " m" * bool(ties and ties.motive),
        tones[notebook.searched.get(about)],
        _buttons(inquiry, ({"verb": verb, "who": about} for verb in ("ties", "confront", "search"))),
    )


def _said(inquiry: Inquiry, who: str, about: str) -> GridCell:
    notebook, setup = inquiry.notebook, inquiry.setup
    said, source = notebook.said.get((who, about)), notebook.sources.get((who, about))
    oath = setup.people[about].oath
    tones: dict[str | None, Tone] = {
        None: "",
        NOTHING: "",
        oath: "good",
        setup.scene: "bad",
    }
    return GridCell(
        {None: "?", NOTHING: "…", CONFESSION: "!"}.get(said) or str(said).title()[:3],
        f"Of {about.title()}, who swears to {place_name(oath)}. {board.cell_text(notebook, who, about)}.",
        ("✓" if source == SELF else "~" * bool(source)) + _TIES.get(notebook.tie(who, about) or "", ""),
        tones.get(said, "warm"),
        _buttons(inquiry, ({"verb": verb, "who": who, "about": about} for verb in ("ask", "press"))),
    )


def _buttons(inquiry: Inquiry, actions: Iterable[Entry]) -> dict[str, str]:
    """Those that can be played. One that would break a promise is refused when sent, with the reason."""
    buttons = {}
    for action in actions:
        try:
            checked(inquiry, action | {"anyway": True})
        except BadInput:
            continue
        line = line_for(action)
        buttons[line + " (once)" * (action["verb"] == "search")] = line
    return buttons

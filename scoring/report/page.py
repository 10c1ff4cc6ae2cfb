"""The report as one HTML file that needs nothing else."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from middleham.records import Entry
from scoring.report import wording
from scoring.report.plots import text_width
from scoring.report.section import Report, Section
from scoring.report.spool import Spool

TEMPLATES = Path(__file__).parent / "templates"
STATIC = Path(__file__).parent / "static"


def page_parts(report: Report, spool: Spool) -> Iterator[str]:
    """The page piece by piece, since with its transcripts it can be too large to hold."""
    return templates().get_template("page.html").generate(report=report, spool=spool, listing=_listing)


def templates(all_svg: bool = False) -> Environment:
    """With `all_svg`, the charts that the page builds of HTML are drawn in SVG too."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals |= {
        "static": _static,
        "wording": wording,
        "all_svg": all_svg,
        "text_width": text_width,
    }
    environment.filters["named"] = wording.named
    return environment


def _static(name: str) -> Markup:
    return Markup((STATIC / name).read_text(encoding="utf-8"))


def _listing(section: Section, spool: Spool) -> Iterator[Entry]:
    """What the list of episodes shows and filters by. Only a file's name is given: pages get passed on."""
    for name, episode in section.group.episodes():
        yield {
            "id": episode.identity if episode.identity in spool else None,
            "agent": name,
            "file": Path(episode.file).name,
            "objective": episode.objective,
            **({"level": episode.level} if episode.level else {}),
            "seat": episode.seat,
            "seed": str(wording.NOTHING if episode.seed is None else episode.seed),
            "outcome": "forfeit" if episode.forfeit else episode.outcome,
            "turns": episode.turns,
            "scores": {key: round(value, 4) for key, value in episode.scores.items()},
            "failures": episode.failures
            | {key: own.turns for key, own in episode.conduct.items() if own.turns},
            "problem": episode.error or episode.difference,
        }

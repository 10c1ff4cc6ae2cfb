"""A report's charts as files: each `<svg>` that a section's template draws, with the styles that it needs."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree

from scoring.report.page import STATIC, templates
from scoring.report.section import Report, Section

# The templates escape all text, so neither can come from a name.
_PANEL_OR_CHART = re.compile(r'<section id="(?P<panel>[^"]+)"|<svg\b.*?</svg>', re.DOTALL)
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_TOP_LEVEL_RULE = re.compile(r"^([.\w][^{}\n]*)\{([^{}]*)\}", re.MULTILINE)
# These place a chart in the page.
_LAYOUT = re.compile(r"(?<![\w-])(display|(max-)?width|margin[\w-]*|overflow):[^;]*;")


def svg_files(report: Report) -> dict[str, str]:
    """Each chart's text, by a file name such as `1-classic-leaderboard-hard.svg`."""
    files, uses = {}, Counter[str]()
    for number, section in enumerate(report.sections, 1):
        styles = [name for name in ("report.css", *section.rules.assets) if name.endswith(".css")]
        css = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in styles)
        for panel, chart in _charts(section):
            words = f"{number} {section.group.conditions.rules}{panel} {chart.attrib.pop('data-name', '')}"
            stem = "-".join(re.findall(r"[a-zA-Z0-9_]+", words))
            uses[stem] += 1
            files[f"{stem}{f'-{uses[stem]}' * (uses[stem] > 1)}.svg"] = _standalone(chart, css)
    return files


def _charts(section: Section) -> Iterator[tuple[str, ElementTree.Element]]:
    html = (
        templates(all_svg=True)
        .get_template(section.rules.template)
        .render(
            id="",
            section=section,
            results=section.results,
            tables=section.tables(),
            drawn=section.rules.drawings(section.results),
            spool=(),
            listing=lambda section, spool: (),
        )
    )
    panel = ""
    for match in _PANEL_OR_CHART.finditer(html):
        if match["panel"]:
            panel = match["panel"]
        else:
            yield panel, ElementTree.fromstring(_NOT_IN_XML.sub("\ufffd", match.group()))


def _standalone(chart: ElementTree.Element, css: str) -> str:
    left, top, width, height = chart.attrib["viewBox"].split()
    chart.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "width": width, "height": height}
    chart.set("font-family", "Helvetica, Arial, sans-serif")
    style = ElementTree.Element("style")
    style.text = _own_styles(css, chart.get("class", "").split())
    place = {"x": left, "y": top, "width": width, "height": height}
    chart[:0] = [style, ElementTree.Element("rect", place, style="fill:#fff;stroke:none")]
    return ElementTree.tostring(chart, encoding="unicode") + "\n"


def _own_styles(css: str, classes: list[str]) -> str:
    """With the light theme's colours written out, since drawing programs don't read CSS variables."""
    colours = dict(reversed(re.findall(r"(--[\w-]+): (#\w+);", css)))
    own = re.compile("|".join([r"\bsvg\b", *(rf"\.{re.escape(name)}(?![\w-])" for name in classes)]))
    rules = (
        f"{selector}{{{_LAYOUT.sub('', body)}}}"
        for selector, body in _TOP_LEVEL_RULE.findall(css)
        if own.search(selector)
    )
    return re.sub(r"var\((--[\w-]+)\)", lambda name: colours.get(name[1], name[0]), "\n".join(rules))

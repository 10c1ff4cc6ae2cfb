"""A report's tables as Markdown and LaTeX, and its charts as SVG."""

import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from middleham.errors import BadInput
from middleham.text import one_line
from scoring.report import latex, latex_text, markdown
from scoring.report.publish import publish
from scoring.report.table import Table as ReportTable
from tests.scoring.made_records import WINNING, errored, played, save_all, save_run
from tests.scoring.report.jazz_records import house, perfect, sat_in
from tests.support.market import Table, plain_deal

NAMES = [
    r"\input{/nowhere}\end{tabular} & $x^2_i$ 100% #1 ~",
    "[a](b) | *c* `d` </svg><img src=x onerror=window.ran=1>",
    "模型-Ünï-α-Ж-🙂\uffff",
    "openrouter/" + "a-very-long-name-" * 8,
]
SVG = "{http://www.w3.org/2000/svg}"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The report of three rule sets, and the folder with its files."""
    folder = tmp_path_factory.mktemp("formats")
    classic = [
        played(name, None if index else WINNING, seed=seed, cost=0.001 * (index + 1))
        for index, name in enumerate(NAMES)
        for seed in range(6)
    ]
    save_run(folder / "in" / "classic", classic, [errored(NAMES[0], NAMES[1])])
    save_all(folder / "in" / "jazz", [sat_in(NAMES[2], task, perfect) for task in house().tasks])
    tables = [Table(plain_deal(seed=seed), {"edda": NAMES[0]}).record() for seed in (1, 2)]
    for seed, record in enumerate(tables):
        record.header["id"] = f"market-{seed}"
    save_all(folder / "in" / "market", tables)
    files = {"markdown": folder / "r.md", "latex": folder / "r.tex", "svg": folder / "charts"}
    return publish([folder / "in"], html=folder / "r.html", **files), folder


class Rendered(HTMLParser):
    """The tags that Markdown gives, and the text of each cell, heading and paragraph."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(MARKDOWN.render(text))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts += [data] * bool(data.strip())


def test_markdown_shows_every_cell_as_it_is(made):
    report, folder = made
    shown = Rendered((folder / "r.md").read_text(encoding="utf-8"))
    assert shown.tags == {"h1", "h2", "h3", "p", "table", "thead", "tbody", "tr", "th", "td"}
    tables = [report.overview(), *(table for one in report.sections for table in one.tables().values())]
    whole = "\0".join(shown.texts)
    for table in tables:
        assert "\0".join(filter(None, (cell for row in table.rows for cell in row))) in whole
        assert {table.title, *table.notes} <= set(shown.texts)


@settings(max_examples=150)
@given(st.text(st.sampled_from("\\`*_[]()<>|~&#!+-=:.;1 aw/\n"), max_size=12))
def test_any_text_stays_a_paragraph_or_a_cell(text):
    expected = [line] if (line := one_line(text).strip()) else []
    alone = Rendered(markdown.escaped(text))
    assert (alone.texts, alone.tags - {"p"}) == (expected, set())
    assert Rendered(f"| {markdown.escaped(text)} |\n| - |\n").texts == expected


def compiled(folder, body, preamble=""):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex on the PATH")
    document = f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (folder / "paper.tex").write_text(document, encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    return (folder / "paper.log").read_text(errors="replace")


def test_latex_compiles_in_a_plain_article_and_fits_its_pages(made):
    report, folder = made
    text = (folder / "r.tex").read_text(encoding="ascii")
    log = compiled(folder, text)
    assert re.findall(r"Missing character.*|Float too large.*|multiply defined", log) == []
    assert [width for width in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log) if float(width) > 15] == []
    for number, section in enumerate(report.sections, 1):
        for key, table in section.tables().items():
            assert (f"{{tab:s{number}-{key.replace('_', '-')}}}" in text) == bool(table.rows)
            assert all(latex_text.escaped(row[-1]) in text for row in table.rows if len(row[-1]) < 20)


def test_every_character_compiles_and_names_stay_distinct(tmp_path):
    characters = [chr(code) for code in (*range(0x21, 0x7F), *range(0xA1, 0x500), *range(0x1E00, 0x2270))]
    rows = "".join(f"\\noindent a\\\\{latex_text.escaped(char * 2)}\\par\n" for char in characters)
    assert "Missing character" not in compiled(tmp_path, rows)
    assert (
        latex_text.escaped("é-α 模 -0.5 a--b")
        == r"\'{e}-$\alpha$ {[}U+6A21{]}\allowbreak{} $-$0.5 a-\kern0pt{}-b"
    )


def test_each_chart_of_the_page_is_a_file_that_stands_alone(made):
    _, folder = made
    charts = {path.stem: path.read_text(encoding="utf-8") for path in (folder / "charts").iterdir()}
    classic = {
        f"2-classic-{panel}-{score}"
        for panel in ("leaderboard", "pairs", "cost")
        for score in ("hard", "full")
    }
    jazz = {"1-jazz-lead-jaccard_difference", "1-jazz-metrics-jaccard", "1-jazz-metrics-phi"}
    assert classic | jazz | {"2-classic-ablation", "3-market-leaderboard-score"} <= charts.keys()
    for text in charts.values():
        tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(text).iter()}
        assert tags <= {"svg", "style", "rect", "g", "text", "tspan", "title", "path", "circle"}
        assert "var(" not in text
    leaderboard = ElementTree.fromstring(charts["2-classic-leaderboard-hard"])
    rows = {group[0].text: group for group in leaderboard.iter(f"{SVG}g")}
    assert rows.keys() == {name.replace("\uffff", "\ufffd") for name in NAMES}
    places = [float(row.find(f"{SVG}circle").get("cx")) for row in rows.values()]
    assert places == sorted(places, reverse=True)
    assert places[0] > places[-1]


def test_a_browser_draws_each_chart_in_colour_with_no_text_cut_off(made, browser):
    _, folder = made
    page = browser.new_page(offline=True)
    outside = """() => [...document.querySelectorAll('text')].filter(text => {
        const own = text.getBoundingClientRect(), all = document.documentElement.getBoundingClientRect();
        return own.left < all.left || own.right > all.right || own.top < all.top || own.bottom > all.bottom;
    }).map(text => text.textContent)"""
    for name in ("leaderboard-hard", "pairs-hard", "ablation", "cost-full"):
        page.goto((folder / "charts" / f"2-classic-{name}.svg").as_uri())
        assert page.evaluate(outside) == []
    assert page.evaluate("getComputedStyle(document.querySelector('circle')).fill") == "rgb(23, 96, 125)"
    page.close()


def test_several_rule_sets_get_a_row_for_each_agent(made):
    report, folder = made
    overview, winner = report.overview(), report.sections[1].results["agents"][0]
    rows = {row[0]: row[1:] for row in overview.rows}
    assert rows.keys() == set(NAMES)
    assert rows[NAMES[0]][0] == "–"
    assert rows[winner["name"]][1].startswith(f"{winner['hard']:.2f} (")
    assert rows[NAMES[2]][0].startswith("1.000 (")
    assert "<h3>Every suite</h3>" in (folder / "r.html").read_text(encoding="utf-8")


def test_no_output_replaces_a_record_or_another_output(made):
    _, folder = made
    record = next((folder / "in" / "jazz").iterdir())
    for outputs in ({"latex": record}, {"svg": record}, {"latex": folder / "x", "markdown": folder / "x"}):
        with pytest.raises(BadInput, match=r"overwrite|name a folder"):
            publish([folder / "in"], **outputs)


def test_a_table_that_is_continued_keeps_the_columns_that_tell_its_rows_apart():
    columns = ["Agent", "Level", *(f"Figure{number}" for number in range(20))]
    table = ReportTable("Wide", columns, [["ada", level, *["0.123456"] * 20] for level in ("easy", "hard")])
    text = "".join(latex._floats(table, "Wide", "wide", ()))
    assert text.count("ada & hard") == text.count("\\begin{table}") > 1

"""The one place where a report depends on an episode's `rules`."""

from middleham.errors import BadInput
from middleham.text import shorten
from scoring.report.classic import CLASSIC
from scoring.report.intrigue import INTRIGUE
from scoring.report.jazz.report import JazzReport
from scoring.report.section import RulesReport
from scoring.report.town import TownReport

REPORTS: dict[str, RulesReport] = {
    "classic": TownReport(CLASSIC),
    "intrigue": TownReport(INTRIGUE),
    "jazz": JazzReport(),
}


def report_for(rules: str) -> RulesReport:
    if rules not in REPORTS:
        raise BadInput(f"there is no report for the rules '{shorten(rules, 40)}', only {', '.join(REPORTS)}")
    return REPORTS[rules]

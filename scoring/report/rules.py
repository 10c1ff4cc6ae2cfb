"""Finds the report that a rule set's profile asks for."""

import pkgutil
from functools import cache

from scoring.report.section import RulesReport
from scoring.report.standard import StandardReport
from world.registry import rule_set


@cache
def report_for(name: str) -> RulesReport:
    rules = rule_set(name)
    return pkgutil.resolve_name(rules.profile.section)() if rules.profile.section else StandardReport(rules)

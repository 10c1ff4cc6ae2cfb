"""A jazz run goes on with the reading of MusicXML that it began with, since its tasks depend on it."""

from contextlib import suppress
from pathlib import Path

from harness.plan import Plan
from harness.run_folder import RunFolder
from harness.suites import RunSuite, suite_for
from middleham.errors import BadInput
from middleham.places import data_folder
from middleham.readings import FIRST_READING, READING


def suite_and_folder(plan: Plan) -> tuple[RunSuite, RunFolder]:
    if plan.out:
        folder = RunFolder(plan.out.expanduser())
        return suite_for(plan, _reading_of(folder) if plan.suite == "jazz" else READING), folder
    runs = data_folder() / "runs"
    # The usual folder is named for the corpus's hash, so each reading may have its own.
    if plan.suite == "jazz" and (earlier := {path for path in runs.glob("jazz-*") if _is_earlier(path)}):
        with suppress(BadInput):
            suite = suite_for(plan, FIRST_READING)
            if runs / suite.folder in earlier:
                return suite, RunFolder(runs / suite.folder)
    suite = suite_for(plan)
    return suite, RunFolder(runs / suite.folder)


def _is_earlier(path: Path) -> bool:
    """Another run's damage is no concern of this one."""
    with suppress(BadInput, OSError):
        return _reading_of(RunFolder(path)) == FIRST_READING
    return False


def _reading_of(folder: RunFolder) -> int:
    stored = folder.manifest()
    if stored is None or not folder.begun():
        return READING
    # The first release didn't say. Any other value is refused when the plan is compared with the run's.
    return FIRST_READING if stored.get("reading", FIRST_READING) == FIRST_READING else READING

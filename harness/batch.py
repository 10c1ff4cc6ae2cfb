"""What one `bench` command plays: a run for each of its suites, one after another, under one budget."""

import sys
from collections.abc import Callable, Iterator

from harness.bench import Bench
from harness.plan import Plan
from harness.run_folder import RunFolder, locked
from harness.suite_plans import SUITES_FILE, Plans
from middleham.errors import MiddlehamError
from middleham.files import write_whole
from middleham.overflow import OVERFLOW_ADVICE, OVERFLOWED
from middleham.text import one_line
from scoring.report.sources import Run, find_sources
from world.suites import check_size

_ABOUT = "Each folder here is the run of one suite. `middleham bench` keeps them under one budget.\n"


class Batch:
    """Making one checks every suite, so that none is paid for while another is mistyped."""

    def __init__(self, plans: Plans, bench_for: Callable[[Plan], Bench]) -> None:
        self._plans = plans
        self.runs = [bench_for(plan) for plan in plans.each]
        self.folder = plans.folder or self.runs[0].folder.path
        check_size(sum(len(run.episodes) for run in self.runs))

    def notices(self) -> Iterator[str]:
        """Also checks that each own agent can be started."""
        yield from self._plans.notices
        for run in self.runs:
            yield from run.suite.notices
        agents = {agent.label: agent for run in self.runs for agent in run.plan.agents}
        for program in filter(None, (agent.program() for agent in agents.values())):
            program.checked()
            if self.runs[0].plan.budget is not None:
                yield f"The budget does not cover what {program.name} spends itself."

    def run(self) -> tuple[int, MiddlehamError | None]:
        """The number of errors, forfeits among them, and why the work stopped early."""
        if self._plans.folder is None:
            return self.runs[0].run(), self.runs[0].meter.halt
        errors = 0
        with locked(self.folder):
            write_whole(self.folder / SUITES_FILE, _ABOUT)
            for run in self.runs:
                run.check_models()
            for number, run in enumerate(self.runs, 1):
                print(
                    one_line(f"Suite {number} of {len(self.runs)}: {run.folder.path.name}"), file=sys.stderr
                )
                errors += run.run(self._other_runs(run))
                if run.meter.halt:
                    return errors, run.meter.halt
        return errors, None

    def _other_runs(self, own: Bench) -> list[RunFolder]:
        """With those that the plan no longer names, since they were paid for."""
        runs = (source.folder for source in find_sources(self.folder) if isinstance(source, Run))
        return [RunFolder(path) for path in runs if path.resolve() != own.folder.path.resolve()]

    def problems(self, halt: MiddlehamError | None) -> list[str]:
        problems = [
            f"{label} did not play the rest of its episodes"
            + f" in {run.plan.suite}" * (len(self.runs) > 1)
            + f": {cause}"
            for run in self.runs
            for label, cause in run.stopped.items()
        ]
        overflows = sum(run.overflows for run in self.runs)
        if halt:
            problems.append(f"stopped early, with nothing lost: {halt}. The run is in {self.folder}")
        elif others := sum(len(run.errored) for run in self.runs) - overflows:
            problems.append(f"{others} of the episodes ended in an error: the same command tries them again")
        if overflows:
            problems.append(f"in {overflows} of the episodes {OVERFLOWED}. {OVERFLOW_ADVICE}")
        return problems

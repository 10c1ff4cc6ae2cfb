"""A half-paid jazz run, in its usual folder, on scores that the release misread."""

import os
import shutil
from pathlib import Path

from tests.golden import runs
from tests.golden.make.runs import CALL_COST, MODEL, PLAN, _calls, _journal_next_task, _listen
from tests.golden.make.saving import files_in, pack, save
from tests.golden.stored import FOLDER, STUB_URL
from tests.jazz.scores import degree, harmony, solo, write
from tests.support.processes import middleham
from tests.support.stub_model import StubModel

ALTERED = degree(5, -1, "alter") + degree(5, 1, "add") + degree(9, -1, "add") + degree(9, 1, "add")
NUMERAL = "<harmony><function>V</function><kind>dominant</kind></harmony>"
UPPER_TRIAD = "<harmony><root><root-step>D</root-step></root><kind>major</kind>"
SCORES = {
    "altered.xml": solo(1).replace(harmony("G"), harmony("G", "major", ALTERED)),
    "polychords.xml": solo(2).replace(harmony("C"), harmony("C").replace("<harmony>", UPPER_TRIAD)),
    "inversions.xml": solo(3).replace(harmony("F"), harmony("F", more="<inversion>1</inversion>")),
    "refused.xml": solo(4).replace(harmony("G"), harmony("G") + NUMERAL),
}


def make(scratch):
    with StubModel() as stub:
        plan = PLAN.format(suite='suite = "jazz"\ncorpus = "solos"', model=MODEL.replace(STUB_URL, stub.url))
        whole = write(scratch / "whole", {"plan.toml": plan} | {f"solos/{a}": b for a, b in SCORES.items()})
        half = shutil.copytree(whole, scratch / "half")

        _listen(stub)
        assert _bench(whole).returncode == 0
        calls, (usual,) = _calls(stub), whole.glob("home/runs/*")
        _, records = runs.results(whole, stub, run := usual.relative_to(whole))

        _listen(stub)
        assert _bench(half, "--budget", 1.5 * CALL_COST).returncode == 1
        paid = len(stub.requests)
        _journal_next_task(usual, half / run, calls[paid])
        (half / run / "report.html").unlink()
        for cache in {*half.glob("home/*")} - {half / "home" / "runs"}:
            shutil.rmtree(cache)
        pack("run-reading", files_in(runs.moved(runs.moved(half, stub.url, STUB_URL), str(half), FOLDER)))
        report = runs.report(whole, run)
        save("reading", {"run": str(run), "unpaid": calls[paid + 1 :], "records": records, "report": report})


def _bench(folder: Path, *options):
    home = {"MIDDLEHAM_HOME": str(folder / "home")}
    return middleham("bench", folder / "plan.toml", *options, env=os.environ | home)

"""Runs `middleham` against the stub, and reads back what it wrote and asked for."""

import json

from tests.golden.stored import STUB_URL, entries
from tests.support.processes import middleham


def moved(folder, old_url, new_url):
    """Points a run's files at another stub."""
    for path in folder.rglob("*"):
        if path.is_file():
            path.write_text(path.read_text().replace(old_url, new_url))
    return folder


def bench(folder, *options):
    return middleham("bench", folder / "plan.toml", "--out", folder / "run", *options)


def agent(path, stub, town, options):
    return middleham("agent", *options, "--api-base", stub.url, "--connect", town.address, "--out", path)


def request_body(request):
    return {key: value for key, value in request.items() if key != "authorization"}


def record_in(path, stub):
    return entries(path.read_text().replace(stub.url, STUB_URL))


def results(folder, stub, run="run"):
    """A run's manifest and records."""
    manifest = json.loads((folder / run / "run.json").read_text().replace(stub.url, STUB_URL))
    del manifest["versions"]
    return manifest, {path.name: record_in(path, stub) for path in sorted((folder / run).glob("episodes/*"))}


def report(folder, run="run"):
    done = middleham("report", folder / run, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.replace(str(folder), "FOLDER"))

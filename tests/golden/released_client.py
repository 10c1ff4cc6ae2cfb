"""A program for the released client. It reads its orders as JSON, and prints what it saw."""

import json
import sys
from dataclasses import asdict

orders = json.load(sys.stdin)
sys.path.insert(0, orders["release"])

import middleham  # noqa: E402

server = orders["address"]
if orders["token"]:
    # As a pickled server arrives in a worker. The released class would start a released server.
    server = middleham.PrivateServer.__new__(middleham.PrivateServer)
    vars(server).update(address=orders["address"], token=orders["token"], _objective=None, _stop=None)

seen = {"episodes": [], "suites": []}
with middleham.Client(server, name="released", records=orders["records"]) as game:
    for episode in orders["episodes"]:
        steps = [game.reset(**episode["start"]), *map(game.step, episode["lines"])]
        seen["episodes"].append([step.to_json() for step in steps])
    for options in orders["suites"]:
        cases = game.suite(**options)
        assert game.reset(cases[0]).state["place"] == "episode"
        seen["suites"].append([asdict(case) for case in cases])

files = [module.__file__ for name, module in sys.modules.items() if name.partition(".")[0] == "middleham"]
assert all(file.startswith(orders["release"]) for file in files), files
json.dump(seen, sys.stdout)

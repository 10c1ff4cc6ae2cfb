"""`middleham mcp` as a host meets it: a child process, through the SDK's own client."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from middleham.records import read_record
from scoring.replay import replay_file
from tests.shared_data import CHECKOUT
from tests.support.processes import start


def host(address, records, **options):
    args = [
        "-m",
        "middleham",
        "mcp",
        "--connect",
        str(address),
        "--records",
        str(records),
        "--name",
        "my host",
    ]
    command = StdioServerParameters(command=sys.executable, args=args, cwd=CHECKOUT, env=dict(os.environ))
    return Client(command, **options)


def test_a_host_plays_the_town_the_club_and_an_episode(town, join, tmp_path):
    async def session():
        async with host(town.address, tmp_path) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text, result.structured_content, result.is_error

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {
                "enter_town",
                "start_episode",
                "play",
                "listen",
                "list_games",
            }
            assert "jazz, for 1: " in (await call("list_games"))[0]
            text, seen, _ = await call("enter_town")
            assert seen["state"]["room"]["name"] in text
            join("guest", "say Well met.")
            while "Well met." not in (await call("listen"))[0]:
                pass
            for command in ("north", "west", "down", "sit in", "play C | C | C | C"):
                text, seen, failed = await call("play", command=command)
                assert not failed, text
            assert "jaccard" in seen["scores"]
            assert replay_file(Path(seen["record"])).difference is None
            assert (await call("start_episode", objective="fly"))[2]
            text, seen, _ = await call("start_episode", rules="intrigue", seed=4)
            assert "[next: turn 1/" in text
            text, _, failed = await call("enter_town")
            assert failed
            assert "episode leave" in text
            assert (await call("play", command="wait"))[1]["state"]["episode"]["turns"] == 1

    asyncio.run(session())
    records = {record.header["rules"]: record for record in map(read_record, tmp_path.iterdir())}
    left = records["intrigue"]
    assert (left.end["outcome"], len(left.turns), left.header["practice"]) == ("left", 1, True)
    assert records["jazz"].header["player"] == {"name": "my host", "kind": "agent"}


def test_a_host_plays_each_newer_game_to_its_end(town, tmp_path):
    games = [
        {"rules": "market", "seat": "pia"},
        {"rules": "inquest", "level": 1},
        {"rules": "inquest", "objective": "duel", "seat": "culprit"},
        {"rules": "lines"},
    ]

    async def session():
        async with host(town.address, tmp_path) as client:
            assert (
                "Its seats: investigator, culprit."
                in (await client.call_tool("list_games", {})).content[0].text
            )
            for game in games:
                result = await client.call_tool("start_episode", game)
                while not (result.is_error or result.structured_content["done"]):
                    result = await client.call_tool("play", {"command": "pass"})
                assert not result.is_error, result.content[0].text
                seen = result.structured_content
                assert game.items() <= seen["state"]["episode"].items()
                assert "score" in seen["scores"]
                assert replay_file(Path(seen["record"])).difference is None

    asyncio.run(session())


def test_an_older_host_is_told_when_the_server_is_down(closed_port, tmp_path):
    async def session():
        async with host(f"127.0.0.1:{closed_port}", tmp_path, mode="legacy") as client:
            return [await client.call_tool("enter_town", {}) for _ in range(2)]

    for result in asyncio.run(session()):
        assert result.is_error
        assert "Connection refused" in result.content[0].text


def test_a_signal_ends_it_and_keeps_the_record(town, tmp_path):
    process = start("mcp", "--connect", town.address, "--records", tmp_path, stdin=subprocess.PIPE)
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    try:
        for message in [
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "start_episode", "arguments": {}}},
        ]:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
            assert "id" not in message or "result" in json.loads(process.stdout.readline())
        process.terminate()
        assert process.wait(60) == 0
    finally:
        process.kill()
        process.communicate()
    assert [read_record(path).end["outcome"] for path in tmp_path.iterdir()] == ["left"]

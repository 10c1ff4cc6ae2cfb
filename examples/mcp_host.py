"""Does what an MCP host does, with the SDK's client: python mcp_host.py"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

COMMAND = ["-m", "middleham", "mcp", "--data", "town", "--records", "records"]


async def main() -> None:
    async with Client(
        StdioServerParameters(command=sys.executable, args=COMMAND, env=dict(os.environ))
    ) as host:
        for tool, arguments in [
            ("enter_town", {}),
            ("play", {"command": "go north"}),
            ("start_episode", {"rules": "jazz"}),
            ("play", {"command": "play C E G | F A C | G B D | C E G"}),
        ]:
            result = await host.call_tool(tool, arguments)
            print(f"> {tool} {arguments}\n{result.content[0].text}\n")


asyncio.run(main())

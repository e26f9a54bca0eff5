"""Each MCP entry that `init` writes, launched as it is written."""

import json
import os

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

from codeweft.agents.install.hosts import HOSTS
from codeweft.agents.install.plan import planned_entries
from support import PATIENCE, SHOP, asking, indexed, printed, run


@pytest.mark.parametrize("host", [host.id for host in HOSTS.values() if host.servers])
def test_an_entry_starts_a_server_that_answers_for_its_repository(shop, home, tmp_path, host):
    printed("init", shop, "--agents", host)

    async def ask(command, log):
        async with Client(stdio_client(command, log), read_timeout_seconds=PATIENCE) as client:
            request = asking({"type": "lookup", "query": "add_tax"})
            return await client.call_tool("inspect_code_graph", request)

    for planned in (
        planned for planned in planned_entries(HOSTS[host], shop) if planned.part == "server"
    ):
        entry = planned.entry.found(planned.path.read_text())
        words = [entry["command"], *entry["args"]] if "args" in entry else entry["command"]
        program, *arguments = (word.replace("${workspaceFolder}", str(shop)) for word in words)
        # Desktop programs start a server anywhere, and without the shell's PATH.
        env, cwd = ({"PATH": str(home)}, home) if planned.is_personal else ({}, shop)
        command = StdioServerParameters(
            command=program, args=arguments, env=os.environ | env, cwd=cwd
        )
        with (tmp_path / "log").open("w") as log:
            assert "shop/prices.py:1" in anyio.run(ask, command, log).content[0].text
    assert "0 calls" not in printed("statusline", shop)


def test_started_in_the_home_folder_by_claude_code_it_finds_the_project(shop, home):
    printed("init", shop, "--agents", "claude")
    request = json.dumps(asking({"type": "lookup", "query": "add_tax"}))
    done = run("inspect", stdin=request, cwd=home, env={"CLAUDE_PROJECT_DIR": str(shop)})
    assert "shop/prices.py:1" in done.stdout


def test_our_own_rules_and_plugins_are_no_part_of_the_graph(shop):
    printed("init", shop, "--agents", "claude,opencode,adal,grok")
    assert indexed(shop) == {*SHOP, "AGENTS.md"}

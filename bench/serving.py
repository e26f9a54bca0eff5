"""Hold many clients on `codeweft serve` while files are edited and notes are added.

Every answer is checked: one that was asked for after an edit must show it. At the end every note
must be there. Latency is given as a ratio to one client's, under the same edits.
"""

import argparse
import itertools
import os
import re
import secrets
import statistics
import subprocess
import threading
import time
from pathlib import Path
from typing import Any

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from subject import CODEWEFT, ask, copy_of

PROBE = "probe.py"
EDIT_SECONDS = 0.5


class Trial:
    def __init__(self, root: Path, url: str, token: str, hubs: list[dict[str, Any]]) -> None:
        self.root, self.url, self.token, self.hubs = root, url, token, hubs
        self.edits, self.notes = 0, list[str]()
        self.edit()

    def edit(self) -> None:
        draft = self.root.with_name("draft")
        draft.write_text(f"def probe(): ...\ndef edit_{self.edits + 1}(): probe()\n", "utf-8")
        draft.replace(self.root / PROBE)
        self.edits += 1

    def http(self) -> httpx2.AsyncClient:
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx2.AsyncClient(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    async def change(self, until: float) -> None:
        async with self.http() as http:
            while time.monotonic() < until:
                self.edit()
                await self.add_note(http)
                await anyio.sleep(EDIT_SECONDS)

    async def add_note(self, http: httpx2.AsyncClient) -> None:
        note = {"title": f"Note {time.monotonic_ns()}", "about": [f"{PROBE}#probe"]}
        added = await http.post("/v1/notes", json=note)
        self.notes.append(added.raise_for_status().json()["note"]["id"])

    async def client(self, number: int, until: float, times: list[float]) -> None:
        """Half of them speak MCP, and half REST. Each also adds a note."""
        hub = self.hubs[number % len(self.hubs)]
        requests = [
            {"type": "trace", "from": f"{PROBE}#probe", "direction": "reverse"},
            {"type": "lookup", "query": hub["name"]},
            {"type": "details", "handles": [hub["id"]]},
        ]
        async with (
            self.http() as http,
            Client(streamable_http_client(f"{self.url}/mcp", http_client=http)) as mcp,
        ):
            await self.add_note(http)
            for request in itertools.cycle(requests):
                if time.monotonic() > until:
                    return
                draft = {"reason": "to time it", "type": request["type"]}
                call = {"question": "?", "draft": draft, "review": "", "request": request}
                least, started = self.edits, time.perf_counter()
                if number % 2:
                    text = (await http.post("/v1/inspect", json=call)).raise_for_status().text
                else:
                    text = (await mcp.call_tool("inspect_code_graph", call)).content[0].text
                times.append(time.perf_counter() - started)
                if "current" not in text[:40]:
                    raise SystemExit(f"no answer: {text}")
                if request["type"] == "trace" and int(re.search(r"edit_(\d+)", text)[1]) < least:
                    raise SystemExit(f"edit {least} is missing from: {text}")

    async def hold(self, clients: int, seconds: float) -> list[float]:
        times, until = list[float](), time.monotonic() + seconds
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self.change, until)
            for number in range(clients):
                tasks.start_soon(self.client, number, until, times)
        return times

    async def run(self, clients: int, seconds: float) -> None:
        alone = await self.hold(1, seconds)
        for count, times in ((1, alone), (clients, await self.hold(clients, seconds))):
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"{count:3} clients: {len(times) / seconds:5.0f} answers a second, "
                f"median {median * 1000:4.0f} ms ({median / statistics.median(alone):.1f} times "
                f"one's), 95th percentile {slow * 1000:.0f} ms"
            )
        async with self.http() as http:
            kept = {note["id"] for note in (await http.get("/v1/notes")).json()["notes"]}
        if len(kept.intersection(self.notes)) != len(self.notes):
            raise SystemExit("notes were lost")
        print(f"{self.edits} edits, {len(self.notes)} notes: no error, stale answer or lost note")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--clients", type=int, default=50)
    options.add_argument("--seconds", type=float, default=20)
    given = options.parse_args()
    with copy_of(given.folder) as copy:
        hubs = [each["symbol"] for each in ask("map", copy)["hotspots"]]
        command = [*CODEWEFT, "serve", copy, "--port", "0", "--no-lsp", "--rate", "1000000"]
        token = os.environ["CODEWEFT_TOKEN"] = secrets.token_hex()
        with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
            try:
                url = re.search(r"serving (\S+)/mcp", server.stderr.readline())[1]
                threading.Thread(target=server.stderr.read, daemon=True).start()
                anyio.run(Trial(copy, url, token, hubs).run, given.clients, given.seconds)
            finally:
                server.terminate()

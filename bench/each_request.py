"""Time each request through the library, MCP and the shell, against a bare parse of the files."""

import argparse
import statistics
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import anyio
from mcp import Client

import codeweft
from floor import median_time
from speed import bare_parse, call_tool, mcp_server
from subject import ask, copy_of, run


class Request(NamedTuple):
    command: list[str]
    type: str  # in the tool, and the name of the library's method
    fields: dict[str, Any]


def requests_about(symbol: dict[str, Any], question: str) -> list[Request]:
    handle, name, file = symbol["id"], symbol["name"], symbol["file"]
    return [
        Request(["tour", question], "tour", {}),
        Request(["ask", name], "lookup", {"query": name}),
        Request(["ask", question], "lookup", {"query": question}),
        Request(["entrypoints"], "entrypoints", {}),
        Request(["details", handle], "details", {"handles": [handle]}),
        Request(["skeleton", file], "details", {"handles": [file]}),
        Request(["callers", handle], "trace", {"from": handle, "direction": "reverse"}),
        Request(["callees", handle], "trace", {"from": handle}),
        Request(["impact", handle], "trace", {"from": handle, "direction": "impact"}),
        Request(["map"], "overview", {}),
        Request(["unused"], "overview", {"aspect": "unused"}),
        Request(["cycles"], "overview", {"aspect": "cycles"}),
        Request(["grep", name], "grep", {"pattern": name}),
        Request(["read", handle], "source", {"handles": [handle]}),
        Request(["pack", question], "source", {"query": question}),
        Request(["notes", "recall", question], "recall", {"query": question}),
        Request(["blast"], "changes", {}),
    ]


def through_library(root: Path, requests: list[Request], question: str, runs: int) -> list[float]:
    repository, times = codeweft.open(root), []
    for _, method, fields in requests:
        arguments = {"from_" if name == "from" else name: value for name, value in fields.items()}
        arguments |= {"question": question} if method == "tour" else {}
        times.append(median_time(partial(getattr(repository, method), **arguments), runs))
    return times


async def through_mcp(root: Path, requests: list[Request], question: str, runs: int) -> list[float]:
    times = []
    async with Client(mcp_server(root)) as client:
        for each in requests:
            request = {"type": each.type, **each.fields}
            taken = [await call_tool(client, question, request) for _ in range(runs)]
            times.append(statistics.median(taken))
    return times


def measure(root: Path, runs: int) -> None:
    if not (hubs := ask("map", root)["hotspots"]):
        raise SystemExit("no symbol is used from another file; give a larger repository")
    symbol = hubs[0]["symbol"]
    question = f"How does {symbol['label']} handle errors?"
    requests = requests_about(symbol, question)
    if not (root / ".git").is_dir():
        requests = [each for each in requests if each.type != "changes"]
    edited = root / symbol["file"]
    edited.write_bytes(b"\n" + edited.read_bytes())  # so that there is a change to examine
    files, parse, _ = bare_parse(root, runs)
    columns = (
        through_library(root, requests, question, runs),
        anyio.run(through_mcp, root, requests, question, runs),
        [median_time(partial(run, *each.command, root), runs) for each in requests],
    )
    print(f"{root.name}: {files:,} files; in bare parses of {parse:.3f} s")
    print(f"{'':40}{'library':>9}{'MCP':>9}{'shell':>9}")
    for each, *times in zip(requests, *columns, strict=True):
        print(f"{' '.join(each.command):40.39}" + "".join(f"{t / parse:9.3f}" for t in times))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--runs", type=int, default=3, help="each time is the median of these")
    given = options.parse_args()
    with copy_of(given.folder) as copy:
        measure(copy, given.runs)

"""Time codeweft on a copy of a repository, against one core's bare parse of the same files."""

import argparse
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
import psutil
from mcp import Client, StdioServerParameters
from tree_sitter_language_pack import get_parser

from codeweft_sitter.language import source_language
from subject import CODEWEFT, ask, copy_of, exported, run

MIB = 2**20


def median_time(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(runs))


def bare_parse(root: Path, paths: list[str], runs: int) -> tuple[float, int]:
    """The time to parse the files, and the memory that all their trees take."""
    grammars = {path: source_language(path).grammar for path in paths}
    parsers = {name: get_parser(name) for name in set(grammars.values())}
    jobs = [(parsers[grammars[path]], (root / path).read_bytes()) for path in paths]

    def parse_each() -> None:
        for parser, source in jobs:
            parser.parse(source)

    seconds = median_time(parse_each, runs)
    before = psutil.Process().memory_info().rss
    trees = [parser.parse(source) for parser, source in jobs]
    grown = psutil.Process().memory_info().rss - before
    del trees
    return seconds, max(grown, MIB)


def peak_of_first_build(root: Path) -> int:
    """Resident bytes, workers included. Sampling costs time, so this build is not timed."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    build, peak = psutil.Popen([*CODEWEFT, "build", root], **quiet), 0
    while build.poll() is None:
        with suppress(psutil.Error):
            family = [build, *build.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05)
    return peak


def build_from_nothing(root: Path) -> None:
    shutil.rmtree(root / ".codeweft" / "cache")
    run("build", root)


def move_and_ask(root: Path, symbol: dict[str, Any]) -> None:
    path = root / symbol["file"]
    path.write_bytes(b"\n" + path.read_bytes())
    symbol["line"] += 1
    if ask("callers", symbol["id"], root)["symbol"]["line"] != symbol["line"]:
        raise SystemExit(f"the answer does not show the edit to {path}")


async def tool_calls(root: Path, symbols: list[dict[str, Any]]) -> dict[str, float]:
    """The median time of each type of request, through a real client."""
    command, *arguments = [*CODEWEFT, "mcp", "--no-lsp", str(root)]
    times: dict[str, list[float]] = {}
    async with Client(StdioServerParameters(command=command, args=arguments)) as client:
        for symbol in symbols:
            for request in (
                {"type": "lookup", "query": symbol["name"]},
                {"type": "details", "handles": [symbol["id"]]},
                {"type": "trace", "from": symbol["id"], "direction": "reverse"},
                {"type": "tour"},
            ):
                call = {
                    "question": f"How does {symbol['label']} work?",
                    "draft": {"reason": "to time it", "type": request["type"]},
                    "review": "the same",
                    "request": request,
                }
                started = time.perf_counter()
                reply = await client.call_tool("inspect_code_graph", call)
                times.setdefault(request["type"], []).append(time.perf_counter() - started)
                if reply.is_error:
                    raise SystemExit(reply.content[0].text)
    return {f"MCP {kind}": statistics.median(each) for kind, each in times.items()}


def measure(root: Path, runs: int) -> None:
    peak = peak_of_first_build(root)
    paths = [node["file"] for node in exported(root, "node") if node["kind"] == "file"]
    hubs = [each["symbol"] for each in ask("map", root)["hotspots"]]
    if not hubs:
        raise SystemExit("no symbol is used from another file; give a larger repository")
    parse, trees = bare_parse(root, paths, runs)
    seconds = {
        "bare parse": parse,
        "first build": median_time(lambda: build_from_nothing(root), runs),
        "callers, from a shell": median_time(lambda: run("callers", hubs[0]["id"], root), runs),
        "an edit, then callers": median_time(lambda: move_and_ask(root, hubs[0]), runs),
        **anyio.run(tool_calls, root, hubs),
    }
    print(f"{root.name}: {len(paths):,} files, {os.cpu_count()} cores, hub {hubs[0]['id']}")
    for name, taken in seconds.items():
        print(f"{name:24}{taken / parse:8.3f} parses {taken:8.3f} s")
    print(f"{'peak of the first build':24}{peak / trees:8.3f} trees  {peak / MIB:8.0f} MiB")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--runs", type=int, default=3, help="each time is the median of these")
    given = options.parse_args()
    with copy_of(given.folder) as copy:
        measure(copy, given.runs)

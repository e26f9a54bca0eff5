"""The units: the time to parse some files on one core, and the memory that their trees take.

It reads a JSON list of paths on stdin, and prints both figures as JSON.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from tree_sitter_language_pack import get_parser

from codeweft_sitter.language import source_language


def median_time(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(runs))


def measure(paths: list[str], runs: int) -> tuple[float, int]:
    grammars = {path: source_language(path).grammar for path in paths}
    parsers = {name: get_parser(name) for name in set(grammars.values())}
    jobs = [(parsers[grammars[path]], Path(path).read_bytes()) for path in paths]

    def parse_each() -> None:
        for parser, source in jobs:
            parser.parse(source)

    before = psutil.Process().memory_info().rss
    seconds = median_time(parse_each, runs)
    _trees = [parser.parse(source) for parser, source in jobs]
    return seconds, max(1, psutil.Process().memory_info().rss - before)


if __name__ == "__main__":
    print(json.dumps(measure(json.load(sys.stdin), int(sys.argv[1]))))

"""The sections that `impact` and `changes` share, for both text and Markdown."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codeweft.query.graph.switches import Switch
from codeweft.query.records import Possible
from codeweft.query.testing.commands import Command
from codeweft.render.lines import brief, caller, counted, first_lines, joined
from codeweft.requests.changes.records import Changes
from codeweft.requests.trace import Trace

_MAX_MISSING, _MAX_TESTS, _MAX_FILES = 6, 12, 6
_SHORT_TREE = 40  # steps


class Section(NamedTuple):
    title: str
    items: list[str]
    weight: float  # the greater, the sooner it is cut


def impact_sections(result: Trace | Changes) -> Iterator[Section]:
    new = "a new variant" if isinstance(result, Trace) else "the added variant"
    yield Section(f"switches that would miss {new}", list(map(_switch, result.switches)), 0.5)
    yield _routes(result)
    yield Section("tests", _tests(result), 3)
    yield Section("run", list(map(_command, result.test_commands)), 0.1)
    together = [
        f"{each.file}  in {each.together} of {each.commits} commits to {each.of}"
        for each in result.companions
    ]
    yield Section("often changed together", together, 2)


def possibly(title: str, sites: list[Possible]) -> Iterator[Section]:
    lines: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for site in sites:
        lines[site.reason, site.within, site.file].append(str(site.line))
    by_reason: dict[str, list[str]] = defaultdict(list)
    for (reason, within, file), own in lines.items():
        by_reason[reason].append(joined(within * (within != file), f"{file}:{first_lines(own)}"))
    yield from (Section(f"{title} ({reason})", items, 2) for reason, items in by_reason.items())


def _routes(result: Trace | Changes) -> Section:
    """The routes reached. Those in a short tree are not repeated; a long tree may be cut."""
    trees = [result.steps] if isinstance(result, Trace) else [c.reached for c in result.changes]
    shown = [step.relation.symbol for tree in trees for step in tree]
    listed = set(shown) if len(shown) <= _SHORT_TREE else set()
    rest = [brief(route.symbol) for route in result.routes if route.symbol not in listed]
    return Section("other routes" if len(rest) < len(result.routes) else "routes", rest, 2)


def _tests(result: Trace | Changes) -> list[str]:
    """The tests reached. An impact or a diff names the nearest, and counts the rest by file."""
    is_far = isinstance(result, Changes) or result.direction == "impact"
    named = result.tests[:_MAX_TESTS] if is_far else result.tests
    others = Counter(test.symbol.file for test in result.tests[len(named) :]).most_common()
    counts = [f"{count} more in {file}" for file, count in others[:_MAX_FILES]]
    if rest := [count for _, count in others[_MAX_FILES:]]:
        counts.append(f"{sum(rest)} more in {counted(len(rest), 'other file')}")
    return [*map(caller, named), *counts]


def _switch(switch: Switch) -> str:
    relation, more = switch.relation, len(switch.missing) - _MAX_MISSING
    missing = ", ".join(switch.missing[:_MAX_MISSING]) + f" and {more} more" * (more > 0)
    arms = f"has no arm for {missing}" if missing else "has an arm for each today"
    within = "" if relation.symbol.kind == "file" else relation.symbol.label
    site = relation.sites[0]
    guess_mark = "(guess)" * (relation.basis == "guess")
    return joined(within, f"{site.file}:{site.line}", f"on {switch.over}, {arms}", guess_mark)


def _command(command: Command) -> str:
    remark = "  # the nearest only" * command.partial
    folder = "./" * command.folder.startswith("-") + command.folder
    return f"cd {shlex.quote(folder)} && " * bool(folder) + command.command + remark

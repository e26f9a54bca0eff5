"""The sections that `impact` and `changes` share, for both text and Markdown."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from codeweft.query.graph.switches import Switch
from codeweft.query.records import Possible, Site
from codeweft.query.testing.commands import Command
from codeweft.query.text_matches.report import IN_DOCS
from codeweft.render.budget import Block
from codeweft.render.lines import brief, caller, counted, first_lines, indented, joined, site_code
from codeweft.requests.changes.records import Changes
from codeweft.requests.trace import Trace

ALL_OF_THEM = "`--json` in a shell gives all"

_MAX_MISSING, _MAX_TESTS, _MAX_FILES = 6, 12, 6
_FEW_TESTS = 3  # more than these are given by file, where they are not the question
_SHORT_TREE = 40  # steps


class Section(NamedTuple):
    title: str
    items: list[str]
    weight: float  # the greater, the sooner it is cut
    code: Sequence[str] = ()  # the source of the first items' sites
    is_verbatim: bool = False  # a command that is clipped cannot be run

    def blocks(self, remedy: str) -> list[Block]:
        lines = [
            line._replace(code=code, code_rank=2 * line.rank)
            for line, code in zip(
                indented(self.items, self.weight), chain(self.code, repeat("")), strict=False
            )
        ]
        return [Block(f"{self.title}:", lines, remedy, self.is_verbatim)] if lines else []


def impact_sections(result: Trace | Changes) -> Iterator[Section]:
    if isinstance(result, Trace):
        yield Section("also declared or defined at", list(map(brief, result.definitions)), 0.2)
    new = "a new variant" if isinstance(result, Trace) else "the added variant"
    yield Section(f"switches that would miss {new}", list(map(switch_line, result.switches)), 0.5)
    yield _routes(result)
    yield _tests(result)
    yield Section("run", list(map(command_line, result.test_commands)), 0.1, is_verbatim=True)
    together = [
        f"{each.file}  in {each.together} of {each.commits} commits to {each.of}"
        for each in result.companions
    ]
    yield Section("often changed together", together, 2)


def possibly(title: str, sites: list[Possible]) -> Iterator[Section]:
    """The sites by reason. Those in tests are only given by file, if there are many."""
    in_tests = [site for site in sites if site.test]
    is_brief = len(in_tests) > _FEW_TESTS
    by_reason: dict[str, dict[tuple[str, str], list[Possible]]] = defaultdict(dict)
    for site in (site for site in sites if not (site.test and is_brief)):
        by_reason[site.reason].setdefault((site.within, site.file), []).append(site)
    for reason, groups in by_reason.items():
        items = [
            joined(within * (within != file), f"{file}:{first_lines([str(s.line) for s in own])}")
            for (within, file), own in groups.items()
        ]
        code = [site_code(own) for own in groups.values() if not reason.startswith(IN_DOCS)]
        yield Section(f"{title} ({reason})", items, 2, code)
    yield Section(f"{title} (in tests)", _by_file(in_tests) * is_brief, 3)


def _by_file(sites: Iterable[Site | Possible]) -> list[str]:
    lines: dict[str, set[int]] = defaultdict(set)
    for site in sites:
        lines[site.file].add(site.line)
    return [f"{file}:{first_lines([*map(str, sorted(own))])}" for file, own in lines.items()]


def _routes(result: Trace | Changes) -> Section:
    """The routes reached. Those in a short tree are not repeated; a long tree may be cut."""
    trees = [result.steps] if isinstance(result, Trace) else [c.reached for c in result.changes]
    shown = [step.relation.symbol for tree in trees for step in tree]
    listed = set(shown) if len(shown) <= _SHORT_TREE else set()
    rest = [brief(route.symbol) for route in result.routes if route.symbol not in listed]
    return Section("other routes" if len(rest) < len(result.routes) else "routes", rest, 2)


def _tests(result: Trace | Changes) -> Section:
    """The tests reached. The nearest are named, and the rest are counted by file."""
    is_near = isinstance(result, Trace) and result.direction == "reverse"
    if isinstance(result, Trace) and is_near and result.steps and len(result.tests) > _FEW_TESTS:
        files = _by_file(site for test in result.tests for site in test.sites)
        more = len(files) - _MAX_FILES
        files[_MAX_FILES:] = [f"in {counted(more, 'more file')}"] * (more > 0)
        return Section("tests", files, 3)
    named = result.tests[:_MAX_TESTS]
    others = Counter(test.symbol.file for test in result.tests[len(named) :]).most_common()
    counts = [f"{count} more in {file}" for file, count in others[:_MAX_FILES]]
    if rest := [count for _, count in others[_MAX_FILES:]]:
        counts.append(f"{sum(rest)} more in {counted(len(rest), 'other file')}")
    # Only a direct use of the symbol has a line worth reading.
    code = [site_code(test.sites[:1]) for test in named[:_FEW_TESTS] if is_near]
    return Section("tests", [*map(caller, named), *counts], 3, code)


def switch_line(switch: Switch) -> str:
    relation, more = switch.relation, len(switch.missing) - _MAX_MISSING
    missing = ", ".join(switch.missing[:_MAX_MISSING]) + f" and {more} more" * (more > 0)
    arms = f"has no arm for {missing}" if missing else "has an arm for each today"
    within = "" if relation.symbol.kind == "file" else relation.symbol.label
    site = relation.sites[0]
    guess_mark = "(guess)" * (relation.basis == "guess")
    return joined(within, f"{site.file}:{site.line}", f"on {switch.over}, {arms}", guess_mark)


def command_line(command: Command) -> str:
    remark = "  # the nearest only" * command.partial
    folder = "./" * command.folder.startswith("-") + command.folder
    return f"cd {shlex.quote(folder)} && " * bool(folder) + command.command + remark

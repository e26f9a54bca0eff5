"""`grep`: every line that matches a pattern, grouped by the symbol around it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from codeweft.query.context import QueryContext, abbreviated, omissions
from codeweft.query.paths import files_of_any_kind, is_outside, relative_path
from codeweft.query.projects import Projects
from codeweft.query.records import Data, Next, Reply, Result, Symbol, cite, cite_file
from codeweft.query.source_text import is_in_comment
from codeweft.store.graph.reader import Span
from codeweft.store.graph.records import Link, Node
from codeweft.workspace.files.regex_search import Found, Searched, compiled, search_files
from codeweft_model.graph import CALLABLE_KINDS
from codeweft_model.positions import Position

Mark = Literal["declaration", "use", "doc", "text"]

_MAX_LINES = 20_000
_PROSE = re.compile(r"\.(mdx?|markdown|rst|adoc)$|(^|/)(docs?/.*\.txt|README|LICENSE)$", re.I)
_HAS_NO_TEXT = ("binary", "a symbolic link", "not a regular file", "cannot be read: No such")


class Match(Data, frozen=True):
    line: int
    column: int
    mark: Mark  # `text` is in a file whose syntax is not known
    text: str


class Group(Data, frozen=True):
    symbol: Symbol
    matches: list[Match]
    dependants: int = 0


class Grep(Result, frozen=True, tag="grep"):
    lines: int = 0
    files: int = 0
    searched: int = 0
    groups: list[Group] = []


def grep(
    context: QueryContext, pattern: str, fixed: bool, ignore_case: bool, within: str
) -> Reply[Grep]:
    context.require_sources("grep")
    expression, place = compiled(pattern, fixed, ignore_case), relative_path(context, within)
    if is_outside(place):
        reason = f"{within} is outside the root, {context.root}"
        return context.reply(Grep(), Next("outside", reason), reads_graph=False)
    every = files_of_any_kind(context)
    projects = Projects(context.graph).folders_named(within) if within else []
    paths = sorted({path for each in projects or [place] for path in _paths_in(every, each)})
    if not paths:
        reason = f"no file is in {within or context.root}, unless it is ignored"
        return context.reply(Grep(), Next("clarify", reason), reads_graph=False)
    files = context.graph.files_at(paths)
    paths.sort(key=lambda path: _file_priority(files.get(path)))
    searched = search_files(Path(context.root), paths, expression, _MAX_LINES)
    unread = (each for each in searched if each.skipped)
    skipped = [each.path for each in unread if not each.skipped.startswith(_HAS_NO_TEXT)]
    unlisted = sorted(omissions(context.graph).skipped.keys() - every)
    if skipped := skipped + _paths_in(unlisted, place):
        context.notes.append(f"{len(skipped)} not searched ({abbreviated(skipped)})")
    lines = sum(each.total for each in searched)
    context.cut("lines", lines - _MAX_LINES, "narrow the pattern, or set `in`")
    counts = sum(bool(each.total) for each in searched), sum(not each.skipped for each in searched)
    groups = _groups(context, searched, files)
    if not context.shows_code:
        groups = [replace(g, matches=[replace(m, text="") for m in g.matches]) for g in groups]
    result = Grep(lines, *counts, groups)
    reason = "the most depended-on first" if lines else _why_none(pattern, fixed)
    return context.reply(result, Next("answer", reason), reads_graph=False)


def _paths_in(paths: list[str], place: str) -> list[str]:
    """The paths under a folder, under a folder with that suffix, or matching a glob."""
    if found := [path for path in paths if not place or f"{path}/".startswith(f"{place}/")]:
        return found
    if not re.search(r"[*?]", place):
        return [path for path in paths if f"/{place}/" in f"/{path}/"]
    from pathspec import GitIgnoreSpec

    try:
        return list(filter(GitIgnoreSpec.from_lines([place]).match_file, paths))
    except ValueError:
        return []


def _file_priority(file: Node | None) -> int:
    """Sort order: sources, then other code, then all other files."""
    return 2 if file is None or _PROSE.search(file.id) else int(file.role != "source")


def _groups(context: QueryContext, searched: list[Searched], files: dict[str, Node]) -> list[Group]:
    by_symbol: dict[Node, list[Match]] = defaultdict(list)
    others = []
    for each in (each for each in searched if each.found):
        if each.path in files:
            for node, match in _placed(context, files[each.path], each.found):
                by_symbol[node].append(match)
        else:
            mark: Mark = "doc" if _PROSE.search(each.path) else "text"
            others.append(Group(cite_file(each.path), [_match(f, mark) for f in each.found]))
    # What depends on a file does not depend on its import lines.
    used = context.graph.dependants(node.number for node in by_symbol if node.kind != "file")

    def order(node: Node) -> tuple[int, int, bool, bool]:
        declares = any(match.mark == "declaration" for match in by_symbol[node])
        return _file_priority(node), -used.get(node.number, 0), not declares, node.kind == "file"

    ranked = sorted(by_symbol, key=order)
    return [Group(cite(n), by_symbol[n], used.get(n.number, 0)) for n in ranked] + others


def _placed(context: QueryContext, file: Node, lines: list[Found]) -> Iterator[tuple[Node, Match]]:
    symbols, comments = context.graph.in_file(file), context.graph.comments(file)
    declared: dict[int | None, list[Node]] = defaultdict(list)
    for symbol in symbols:
        declared[symbol.line].append(symbol)
    around = _enclosing(symbols, comments)
    # A prototype has no node. It appears as an export of its definition.
    exports = [
        link for link in context.graph.links_in(file, ["exports"]) if not declared[link.line]
    ]
    exported = {link.line: link for link in exports}
    for found in lines:
        owner = around.get(found.line, file)
        starts = (Position(found.line, start) for start, _ in found.spans)
        if _PROSE.search(file.id) or all(is_in_comment(comments, start) for start in starts):
            yield owner, _match(found, "doc")
        elif named := next(
            (s for s in declared[found.line] if _is_matched(found, s.name, s.column)), None
        ):
            yield named, _match(found, "declaration")
        elif (link := exported.get(found.line)) and _is_prototype(context, link, found):
            yield owner, _match(found, "declaration")
        else:
            yield owner, _match(found, "use")


def _enclosing(symbols: list[Node], comments: list[Span]) -> dict[int, Node]:
    """The innermost symbol at each line. `self.x = 1` is a line of its method."""
    around: dict[int, Node] = {}
    for symbol in sorted(symbols, key=lambda symbol: -len(symbol.span)):
        outer = around.get(symbol.span.start)
        if not (symbol.kind == "field" and outer and outer.kind in CALLABLE_KINDS):
            around |= dict.fromkeys(symbol.span, symbol)
    # A comment on its own lines right above a declaration belongs to that declaration.
    below = {symbol.span.start: symbol for symbol in reversed(symbols)}
    for start, end in reversed(comments):
        owner = below.get(end.line + 1)
        if owner and start.column <= (owner.column or 0) and around[owner.span.start] == owner:
            around |= dict.fromkeys(range(start.line, end.line + 1), owner)
            below[start.line] = owner
    return around


def _is_matched(found: Found, name: str, column: int | None) -> bool:
    first = column or 0
    return any(start < first + len(name) and first < end for start, end in found.spans)


def _is_prototype(context: QueryContext, export: Link, found: Found) -> bool:
    name = context.node(export.target).name
    return f"{name}(" in found.text and _is_matched(found, name, export.column)


def _match(found: Found, mark: Mark) -> Match:
    return Match(found.line, found.spans[0][0], mark, found.text)


def _why_none(pattern: str, fixed: bool) -> str:
    if not fixed and "\\|" in pattern:
        return r"no line matches; \| matches a literal bar, and | means or"
    if not fixed and re.search(r"(?<!\\)[()\[\]$+?]", pattern):
        return "no line matches it as a regular expression; set `fixed` to match it literally"
    return "no line matches"

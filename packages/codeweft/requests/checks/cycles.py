"""`cycles`: the files that import each other."""

from collections import defaultdict, deque
from collections.abc import Iterator

from codeweft.query.context import QueryContext
from codeweft.query.records import Data
from codeweft.store.graph import aggregates
from codeweft.store.graph.records import Link

_MAX_CYCLES = 40


class Import(Data, frozen=True):
    file: str
    line: int
    imports: str  # a file


class Cycle(Data, frozen=True):
    imports: list[Import]
    files: int  # how many files depend on each other through this cycle and others


_Imports = dict[str, dict[str, Import]]  # by the importing file, then the imported one


def cycles(context: QueryContext) -> list[Cycle]:
    """Short cycles that together pass through every file that is in one, shortest first."""
    imports: _Imports = defaultdict(dict)
    for each in _runtime_imports(context):
        imports[each.file].setdefault(each.imports, each)
    found: list[Cycle] = []
    for group in _strongly_connected(imports):
        left = set(group)
        for path in sorted(group):
            if path in left:
                cycle = _shortest_cycle(imports, path, group)
                left -= {each.file for each in cycle}
                found.append(Cycle(cycle, len(group)))
    found.sort(key=lambda cycle: (len(cycle.imports), cycle.imports[0].file))
    context.cut("longer cycles", len(found) - _MAX_CYCLES, "break these first")
    return found[:_MAX_CYCLES]


def _runtime_imports(context: QueryContext) -> Iterator[Import]:
    """The imports between sources, but for those whose names are used only as types."""
    graph = context.graph
    as_type = {(path, target): only for path, target, only in aggregates.uses_by_file(graph)}
    for file in graph.file_nodes("role = 'source'"):
        links = graph.links_in(file, ["imports"])
        targets = dict(zip(links, context.nodes(link.target for link in links), strict=True))
        links = [link for link in links if targets[link].path]
        modules = [link for link in links if targets[link].kind == "file"]
        deferred = {link.target for link in links if link.source != file.number}
        for statement, names in _statements(links, modules):
            target = targets[statement]
            # A name that a function imports again is imported at the top for annotations.
            uses = [
                targets[name].kind in ("interface", "type")
                or (name.source == file.number and name.target in deferred)
                or as_type.get((file.id, name.target), targets[name].kind == "class" or None)
                for name in names or [statement]
            ]
            is_for_types = any(uses) and all(each for each in uses if each is not None)
            if target.role == "source" and target.path != file.id and not is_for_types:
                yield Import(file.id, statement.line, target.path or "")


def _statements(links: list[Link], modules: list[Link]) -> Iterator[tuple[Link, list[Link]]]:
    """Each import of a module, with the names that it takes. A name may also stand alone."""
    module_comes_last = bool(modules) and links[0] != modules[0]  # as in `import {a} from "b"`
    statements: dict[Link, list[Link]] = {link: [] for link in modules}
    current = None
    for link in reversed(links) if module_comes_last else links:
        if link in statements:
            current = link
        else:
            statements.setdefault(current or link, []).append(link)
    yield from statements.items()


def _strongly_connected(imports: _Imports) -> Iterator[set[str]]:
    """The groups of several files, by Kosaraju's algorithm."""
    importers = defaultdict(list)
    for path, targets in imports.items():
        for target in targets:
            importers[target].append(path)
    finished, seen = [], set()
    stack: list[tuple[str, Iterator[str]]] = [("", iter(imports))]
    while stack:
        if not (target := next(stack[-1][1], "")):
            finished.append(stack.pop()[0])
        elif target not in seen:
            seen.add(target)
            stack.append((target, iter(imports.get(target, ()))))
    for path in reversed(finished):
        group, pending = set(), [path]
        while pending:
            if (each := pending.pop()) in seen:
                seen.remove(each)
                group.add(each)
                pending += importers[each]
        if len(group) > 1:
            yield group


def _shortest_cycle(imports: _Imports, start: str, group: set[str]) -> list[Import]:
    arrivals: dict[str, Import] = {}
    pending = deque([start])
    while start not in arrivals:
        for target, each in imports[pending.popleft()].items():
            if target in group and target not in arrivals:
                arrivals[target] = each
                pending.append(target)
    cycle = [arrivals[start]]
    while cycle[0].file != start:
        cycle.insert(0, arrivals[cycle[0].file])
    return cycle

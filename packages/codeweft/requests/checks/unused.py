"""`unused`: the declarations that no entry point, export, framework, test or text reaches."""

import re
from collections import defaultdict
from collections.abc import Iterable

from codeweft.query.context import QueryContext
from codeweft.query.graph.public_api import public_api
from codeweft.query.records import Symbol, cite
from codeweft.query.search.ranking import PROSE
from codeweft.query.text_matches.scan import TextScanner
from codeweft.query.text_matches.skipped_files import note_unread
from codeweft.query.text_matches.terms import Term, name_term
from codeweft.store.graph import aggregates
from codeweft.store.graph.records import Node
from codeweft.store.graph.schema import ENTRY
from codeweft_model.graph import TYPE_KINDS

# Fields, properties and variables are left out: serializers and templates read them by reflection.
_CHECKED = TYPE_KINDS | {"function", "method"}
_MAX_UNUSED = 200
_PATCHES = re.compile(r"(?:^|/)(?:initializers|core_ext|patches)/")  # they reopen a library's types


class _Liveness:
    """Marks all that is reachable from the symbols that it is given."""

    def __init__(self, context: QueryContext, nodes: dict[int, Node]) -> None:
        self.live: set[int] = set()
        self._needs: dict[int, list[int]] = defaultdict(list)
        named: dict[str, list[int]] = defaultdict(list)
        fields = {_place(node) for node in nodes.values() if node.kind == "field"}
        declared_at: dict[tuple[int, int | None, int | None], int] = {}
        for node in nodes.values():
            named[node.name].append(node.number)
            # A reader and a writer that one name declares come and go together.
            if node.kind == "method":
                twin = declared_at.setdefault(_place(node), node.number)
                self._needs[twin].append(node.number)
                self._needs[node.number].append(twin)
            if node.parent:
                self._needs[node.number].append(node.parent)
                # A literal's method is called by whoever is given the literal.
                is_held = node.parent in nodes and nodes[node.parent].kind == "variable"
                is_in_literal = is_held or (node.kind == "method" and not node.owner)
                is_field = node.kind not in _CHECKED or _place(node) in fields  # or its accessor
                if is_field or node.is_implicit or is_in_literal:
                    self._needs[node.parent].append(node.number)
        for source, target in aggregates.uses(context.graph):
            self._needs[source].append(target)
        for source, name in aggregates.unresolved_names(context.graph):
            self._needs[source] += named.get(name, ())

    def mark(self, numbers: Iterable[int]) -> None:
        pending = list(numbers)
        while pending:
            if (number := pending.pop()) not in self.live:
                self.live.add(number)
                pending += self._needs.get(number, ())


def _place(node: Node) -> tuple[int, int | None, int | None]:
    return node.file, node.line, node.column


def unused(context: QueryContext, is_application: bool) -> list[Symbol]:
    """Only the outermost declarations. In a library, whatever is public counts as exported."""
    context.require_sources("`unused`")
    graph = context.graph
    nodes = {n.number: n for file in graph.file_nodes() for n in (file, *graph.in_file(file))}
    liveness = _Liveness(context, nodes)
    liveness.mark(_roots(context, nodes, is_application))
    liveness.mark(_handed_on(nodes, liveness.live))
    scanner, terms, dead = TextScanner(context), list[Term](), set[int]()
    for node in nodes.values():
        if node.number in liveness.live:
            continue
        if len(dead) == _MAX_UNUSED and len(dead := dead - liveness.live) == _MAX_UNUSED:
            context.cut("declarations that were not checked", None, "remove these first")
            break
        term = name_term(context, node)
        found = term and scanner.find(term._replace(may_be_bare=True))
        if not (found and found.is_complete) or any(m.category != "doc" for m in found.matches):
            liveness.mark([node.number])
        elif term:
            terms.append(term)
            dead |= {node.number} if node.parent in liveness.live else set()
    terms = [term for term in terms if term.symbol and term.symbol.number not in liveness.live]
    note_unread(context, terms)
    found_dead = (term.symbol for term in terms if term.symbol)
    return [cite(node) for node in found_dead if node.parent in liveness.live]


def _handed_on(nodes: dict[int, Node], live: set[int]) -> list[int]:
    """The methods of a type that is used though none of them is: a library may call them."""
    methods = [n for n in nodes.values() if n.kind == "method" and n.is_public and n.owner]
    called = {n.parent for n in methods if n.number in live}
    return [n.number for n in methods if n.parent in live and n.parent not in called]


def _roots(context: QueryContext, nodes: dict[int, Node], is_application: bool) -> Iterable[int]:
    graph = context.graph
    # A decorator may register a symbol, and an outside base may call a subtype's members.
    registered = {number for number, _ in aggregates.decorations(graph)}
    derived = set(aggregates.with_outside_bases(graph))
    level = derived
    while level := {e.source for e in graph.links_to(level, ["extends"])} - derived:
        derived |= level
    exported = set() if is_application else {node.number for node in public_api(context)}
    used_files = set(aggregates.used_files(graph))
    # A framework may load any other file by its path, and so reach what that exports.
    loaded = (n.number for n in nodes.values() if n.kind == "file" and n.number not in used_files)
    yield from (edge.target for edge in graph.links_from(list(loaded), ["exports"]))
    for node in nodes.values():
        is_ours = node.role == "source" and node.family != PROSE and not node.is_test
        is_member = not node.is_top_level and node.kind != "file"
        is_open = node.is_public and (
            node.number in exported
            or (is_member and (not is_application or node.is_structural))
            or node.file not in used_files
        )
        is_for_framework = node.number in registered or not derived.isdisjoint(
            (node.number, node.parent)
        )
        is_for_framework |= _PATCHES.search(node.path or "") is not None
        is_run = node.flags & ENTRY or (node.kind not in _CHECKED and not is_member)
        # Only a string names a listener that is written in place, or a library's module.
        is_named = " " not in node.name and not node.qualified.startswith(("'", '"'))
        if not (is_ours and is_named) or is_open or is_for_framework or is_run:
            yield node.number

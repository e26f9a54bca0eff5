"""The users of a variable that still spell a key which its literal has lost.

A schema, a table or a map of options declares its fields as keys, which are no symbols.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from codeweft.index.revision import Revision
from codeweft.query.graph.reachability import only_imports
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Side
from codeweft.requests.changes.faults import Fault
from codeweft.store.facts import FactsReader
from codeweft.store.graph.records import Link, Node
from codeweft_model import terms as tm
from codeweft_model.graph import DATA_KINDS
from codeweft_sitter.resolve.resolver import Resolver

_DEPTH = 2  # a schema's type, and then the users of that
_MAX_KEYS = 20  # a literal that loses more is a table of data
_MAX_LINES = 30  # for one key


def lost_keys(comparison: Comparison, old: Revision) -> Iterator[Fault]:
    for how, was, now in (origin.difference for origin in comparison.origins):
        if not (old.databases and was and now and "body" in how and now.node.kind in DATA_KINDS):
            continue
        facts = old.databases[1]
        lost = _keys(comparison.before, facts, was.node) - {c.node.name for c in was.children}
        lost -= _keys(comparison.after, facts, now.node) if lost else set()
        for key in sorted(lost) if len(lost) <= _MAX_KEYS else ():
            links = _uses(comparison, now.node, key)
            for link in islice(links, _MAX_LINES):
                yield Fault(now.node, f"has no key {key}", link, is_sure=False)
            rest = sum(1 for _ in links)
            comparison.after.context.cut(f"lines that may use `{key}`", rest, "grep for them")


def _keys(side: Side, database: Path, variable: Node) -> set[str]:
    """The keys of all the literals in a variable's value, which may pass them to calls."""
    path, digest = variable.path or "", side.graph.digest(side.context.node(variable.file))
    with closing(FactsReader(database, {path: digest})) as reader:
        terms = Resolver(reader).project.file(path).terms
    held = {terms.variables.get(variable.number - variable.file, tm.UNTRACKED)}
    found: set[str] = set()
    for index in range(max(held), tm.SCALAR, -1):  # a term refers only to earlier ones
        if index in held:
            term = terms.table[index]
            held.update(tm.parts_of(term))
            keys = (terms.table[key] for key in getattr(term, "keys", ()))
            found.update(key.text for key in keys if type(key) is tm.Text)
    return {key for key in found if key.isidentifier()}


def _uses(comparison: Comparison, variable: Node, key: str) -> Iterator[Link]:
    """The lines of the nearest users that have the key as a member, a subscript or a key."""
    after, name = comparison.after, re.escape(key)
    pattern = re.compile(rf"""(?<=\.){name}\b|(?<=["']){name}(?=["'])|\b{name}(?=\??:)""")
    namesakes = (each.number for each in after.graph.named(key) if each.name == key)
    links = after.graph.links_to(namesakes, ["accesses", "calls", "references"])
    seen = {(link.path, link.line) for link in links if link.basis != "guess"}
    for reached in comparison.walk.spread([variable], _DEPTH):
        user = reached.node
        if reached.is_repeat or only_imports(reached) or not (user.path and user.family):
            continue
        code = after.texts.at(user.path).code
        for line, text in enumerate(
            code[user.span.start - 1 : user.span.stop - 1], user.span.start
        ):
            if (found := pattern.search(text)) and (user.path, line) not in seen:
                seen.add((user.path, line))
                place = user.path, line, found.start() + 1
                yield Link("accesses", user.number, variable.number, *place, "guess")

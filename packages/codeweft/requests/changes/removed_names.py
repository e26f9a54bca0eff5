"""The names, keys, paths and routes that a change removes, as terms to search for in text."""

import re
from collections.abc import Collection, Iterator

from codeweft.query.context import QueryContext
from codeweft.query.graph.reachability import is_test_code
from codeweft.query.text_matches.scan import TextScanner
from codeweft.query.text_matches.terms import (
    Term,
    key_term,
    name_term,
    page_path,
    path_term,
    quoted_term,
    route_path,
    url_shape,
    url_term,
)
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Entity
from codeweft.requests.changes.records import ChangedFile
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS

_QUOTED_KEY = re.compile(r"""(?<=["'])[^\W\d][\w.:-]{2,80}(?=["'])""")
_MAX_KEYS = 50  # per file; a file with more is a data table


def terms_gone(comparison: Comparison, files: list[ChangedFile], lost: list[Node]) -> list[Term]:
    """The search terms for what was removed. `lost` are the removed and renamed symbols."""
    keys = map(key_term, _renamed_keys(comparison))
    fields = (name_term(comparison.after.context, node) for node in undeclared_fields(comparison))
    terms = (*_symbols(comparison, {*lost}), *fields, *_files(files), *keys)
    return [term for term in terms if term]


def undeclared_fields(comparison: Comparison) -> Iterator[Node]:
    """Fields that lost their declaration, and still resolve because a method assigns them."""
    for _, old, new in (origin.difference for origin in comparison.origins):
        if old and new and new.node.kind == "field" and _in_method(new) and not _in_method(old):
            yield new.node


def _in_method(field: Entity) -> bool:
    siblings = (each.node for each in field.parent.children) if field.parent else ()
    return any(each.kind in CALLABLE_KINDS and field.node.line in each.span for each in siblings)


def _files(files: list[ChangedFile]) -> Iterator[Term | None]:
    added = {page_path(file.path) for file in files if file.status == "added"}
    for path in (file.path for file in files if file.status == "removed"):
        yield path_term(path)
        if page_path(path) not in added:
            yield url_term(page_path(path))


def _symbols(comparison: Comparison, lost: Collection[Node]) -> Iterator[Term | None]:
    before, after = comparison.before.context, comparison.after.context
    differences = [origin.difference for origin in comparison.origins]
    routes = (new.node for _, _, new in differences if new and new.node.kind == "route")
    served = {url_shape(route_path(route)) for route in routes}
    for how, old, new in differences:
        if not old:
            continue
        inside = [each.node for each in old.children] if old.node.kind == "file" and not new else []
        for node in inside or [old.node]:
            if node.kind == "file" or is_test_code(node) or _is_declared(after, node):
                continue
            if node.kind == "route":
                if url_shape(route_path(node)) not in served:
                    yield name_term(before, node, after)
            elif node in lost or inside:
                yield name_term(before, node, after)
            elif "moved" in how and new:
                yield _old_place(name_term(before, node, after), name_term(after, new.node))


def _old_place(old: Term | None, new: Term | None) -> Term | None:
    """The term for a moved symbol, which matches only together with its old owner."""
    owners = tuple(each for each in old.owners if each not in new.owners) if old and new else ()
    return old._replace(owners=owners, needs_owner=True) if old and owners else None


def _is_declared(context: QueryContext, node: Node) -> bool:
    """Whether the name is still declared there, as by another overload."""
    named = context.graph.named(node.name)
    return any((n.path, n.owner, n.name) == (node.path, node.owner, node.name) for n in named)


def _renamed_keys(comparison: Comparison) -> Iterator[str]:
    """String keys that were renamed, such as a template function or an environment variable.

    A key counts as renamed if its replacement was in no code before. Otherwise the line has only
    switched to another existing key.
    """
    before, after = comparison.before, comparison.after
    scanner = TextScanner(before.context, before.texts)
    news = after.graph.files_at(comparison.compared)
    for path, file in before.graph.files_at(news).items():
        if file.role != "source":
            continue
        pairs = dict(_replaced_keys(before.texts.of(file).code, after.texts.of(news[path]).code))
        for old, new in pairs.items() if len(pairs) <= _MAX_KEYS else ():
            if all(each.category != "code" for each in scanner.find(quoted_term(new)).matches):
                yield old


def _replaced_keys(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """Each key that a file has lost, with its successor on a line that is otherwise alike."""

    def frame(line: str) -> str:
        return "".join(_QUOTED_KEY.sub("", line).split())

    kept = set(_QUOTED_KEY.findall("\n".join(new)))
    old_lines, new_lines = set(old), set(new)
    added = {frame(line): line for line in new if line not in old_lines}
    for line in old:
        if line not in new_lines and (successor := added.get(frame(line))):
            pairs = zip(_QUOTED_KEY.findall(line), _QUOTED_KEY.findall(successor), strict=False)
            yield from ((was, now) for was, now in pairs if was not in kept)

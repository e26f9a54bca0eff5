"""Adding to a `changes` reply the type errors that language servers blame on the change."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from codeweft.index.lsp.requests import indexed_text
from codeweft.index.lsp.type_errors import NewError, TypeChecker, Versions
from codeweft.query.context import QueryContext
from codeweft.query.graph.traversal import KINDS
from codeweft.query.records import Cut, Next, Relation, Reply, Site, cite, clipped
from codeweft.query.site_lines import with_site_lines
from codeweft.requests.changes.records import Break, Changes
from codeweft.workspace.files.reading import decode
from codeweft.workspace.git.history import History
from codeweft_model.errors import UnindexableError

_MAX_FILES = 60


def with_diagnostics(
    context: QueryContext, reply: Reply[Changes], checker: TypeChecker
) -> Reply[Changes]:
    result = reply.result
    paths = list(dict.fromkeys(_files_to_check(context, result)))
    versions = list(_versions(context, result.base, paths[:_MAX_FILES]))
    errors, warnings = checker.check(versions, context.graph.files())
    known = {(s.file, s.line) for each in result.broken for user in each.users for s in user.sites}
    first = {(error.path, error.line): error for error in reversed(errors)}
    new = [first[place] for place in sorted(first.keys() - known)]
    broken = [with_site_lines(context, _break(context, error)) for error in new]
    possible = [site for site in result.possible if (site.file, site.line) not in first]
    result = replace(result, broken=result.broken + broken, possible=possible)
    if versions and not warnings:
        warnings = [f"language servers checked the types of {len(versions)} files"]
    cut = [Cut("files whose types were not checked", len(paths) - _MAX_FILES, "run the build")]
    cut = reply.audit.cut + cut * (len(paths) > _MAX_FILES)
    audit = replace(reply.audit, notes=reply.audit.notes + warnings, cut=cut)
    step = Next("answer", "the change causes type errors") if broken else reply.next
    return Reply(audit, step, result)


def _files_to_check(context: QueryContext, result: Changes) -> Iterator[str]:
    """The changed files, then the users of the changed symbols, then the files' other users."""
    graph = context.graph
    files = graph.files_at(each.path for each in result.files)
    yield from files
    yield from (site.file for each in result.broken for user in each.users for site in user.sites)
    yield from (site.file for site in result.possible)
    changed = {change.symbol.id for change in result.changes}
    links = [link for file in files.values() for link in graph.links_into(file, KINDS["all"])]
    context.nodes(link.target for link in links)
    links.sort(key=lambda link: context.node(link.target).id not in changed)
    yield from (link.path for link in links)


def _versions(context: QueryContext, base: str, paths: list[str]) -> Iterator[Versions]:
    root, files = Path(context.root), context.graph.files()
    history = History(root)
    differences = history.differences(base)
    for file in (files[path] for path in paths if path in files and files[path].family):
        if (new := indexed_text(root, file)) is None:
            continue
        with suppress(UnindexableError):
            old = new
            if before := differences.get(file.path):
                old = decode(b"".join(history.contents([before.blob]))) if before.blob else ""
            yield Versions(file.path, file.language or "", old, new)


def _break(context: QueryContext, error: NewError) -> Break:
    file = context.graph.files_at([error.path])[error.path]
    around = (node for node in context.graph.in_file(file) if error.line in node.span)
    symbol = cite(min(around, key=lambda node: len(node.span), default=file))
    user = Relation(symbol, "type_ref", "lsp", [Site(error.path, error.line)])
    return Break(symbol, [user], why=clipped(f"{error.server}: {' '.join(error.message.split())}"))

"""The graph as it is at a commit: the index, refreshed with the files that differ."""

import posixpath
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from codeweft.index.index import OMISSIONS, Index
from codeweft.store.backup import copy_database
from codeweft.store.connection import transaction
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.writer import Writer
from codeweft.workspace.discovery.plain_text import text_files
from codeweft.workspace.discovery.scan import Omissions, Scan, why_skipped
from codeweft.workspace.files.reading import UNSURE, first_line_of
from codeweft.workspace.git.command import Git
from codeweft.workspace.git.history import Differences, History


class Revision(NamedTuple):
    graph: Graph
    folders: tuple[Path, ...] = ()  # hold the files that differ from the root's, latest first
    resolved: tuple[str, ...] = ()  # the files whose edges may differ from those of its original
    databases: tuple[Path, Path] | None = None  # unless they are the index's own
    follow_values: Callable[[], None] = lambda: None  # adds the flow edges, if they were put off


@contextmanager
def revision(
    index: Index, original: Revision, differences: Differences, with_text: bool = False
) -> Iterator[Revision]:
    """The changes are made in a transaction that is rolled back, so they cost what they touch.

    Prose and most plain text have no edges, so they are left as they are unless `with_text`. Such
    a revision is a copy, so that another can be derived from it. Any other has the flow edges of
    its changes only after `follow_values`.
    """
    paths = _paths_to_index(index.root, original.graph, differences, with_text)
    if not paths:
        yield original._replace(resolved=())
        return
    from codeweft.index.build.refresh import Update

    blobs = {path: blob for path, blob in paths.items() if blob}
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="codeweft-", ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(scratch)).resolve()
        tree = folder / "tree"
        _write_out(History(index.root), blobs, tree)
        with ExitStack() as locked:
            if not original.databases:
                locked.enter_context(index.lock("write"))
            token = index.cache.token() or ""
            graph, facts = original.databases or (
                index.cache.graph(token),
                index.cache.facts(token),
            )
            if with_text:
                copy_database(graph, graph := folder / "graph")
                copy_database(facts, facts := folder / "facts")
            else:
                stack.enter_context(locked.pop_all())
        with transaction(graph, write=True, commit=with_text) as connection:
            update = Update(tree, Writer(connection, afresh=False), facts, None, index.report)
            scan = Scan(dict.fromkeys(blobs, UNSURE), [p for p in paths if p not in blobs])
            update.apply(scan, until="flows" if with_text else "edges")
            folders, resolved = (tree, *original.folders), tuple(update.resolved)
            if not with_text:
                yield Revision(
                    Graph(connection), folders, resolved, (graph, facts), update.follow_values
                )
                return
        with transaction(graph, write=False) as connection:
            yield Revision(Graph(connection), folders, resolved, (graph, facts))


def _paths_to_index(
    root: Path, graph: Graph, differences: Differences, with_text: bool
) -> dict[str, str | None]:
    """The differing paths to index, each with its blob id, or None if the file is to be removed."""
    if not differences:
        return {}
    from codeweft.workspace.config import Rules
    from codeweft_sitter.language import PROSE, manifest_language, source_language
    from codeweft_sitter.resources import is_resource

    def counts(path: str) -> bool:
        if language := source_language(path, first_lines.get(path, "")):
            return (with_text or language.family != PROSE) and rules.includes(path)
        return manifest_language(path) is not None or (
            path in plain and (with_text or is_resource(path))
        )

    rules = Rules(root)
    has_text = with_text or any(map(is_resource, differences))
    plain = _plain_text(root, graph, differences) if has_text else set()
    # A file that the checkout skips would be in one revision only, and so look removed.
    skipped = (graph.get(OMISSIONS, Omissions) or Omissions()).skipped
    blobs = {
        path: None if old.is_link else old.blob
        for path, old in differences.items()
        if path.encode(errors="replace").decode() == path
        and not (rules.excludes(path) or why_skipped(skipped, path))
    }
    bare = [path for path in blobs if not posixpath.splitext(path)[1]]
    had = {path: blob for path in bare if (blob := blobs[path])}
    texts = History(root).contents(had.values()) if had else ()
    first_lines = dict(zip(had, map(first_line_of, texts), strict=True))
    scripts = dict.fromkeys(graph.files_at(bare), None)  # they may not have been scripts then
    return scripts | {path: blob for path, blob in blobs.items() if counts(path)}


def _plain_text(root: Path, graph: Graph, differences: Differences) -> set[str]:
    """What the checkout indexes or would index as text, so that ignored files stay unread."""
    lost = text_files(path for path, old in differences.items() if not old.remains)
    wanted = set(lost) - Git(root).ignored(lost) if lost else set()
    return wanted | {path for path, file in graph.files().items() if file.is_text}


def _write_out(history: History, blobs: dict[str, str], tree: Path) -> None:
    """A file that cannot be written counts as skipped."""
    for path, data in zip(blobs, history.contents(blobs.values()), strict=True):
        file = (tree / path).resolve()
        if file.is_relative_to(tree):  # a commit can be made to hold any name, even `..`
            with suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)

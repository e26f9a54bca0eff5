"""The skipped, linked and excluded files that may hold uses of a name."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from codeweft.query.context import QueryContext, abbreviated, omissions, skipped_files
from codeweft.query.text_matches.terms import Term
from codeweft.store.search.plain_text import PlainText
from codeweft.workspace.discovery.plain_text import MAX_TEXT_BYTES, is_doc, may_be_text
from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import UnindexableError
from codeweft_sitter.language import PROSE, source_language

_MAX_EXCLUDED = 1_000  # files that one request reads


def note_unread(context: QueryContext, terms: list[Term]) -> bool:
    """Name the unsearched files that may use the terms in the audit. Return whether any do."""
    families = {term.symbol.family if term.symbol else None for term in terms}
    unreadable = [path for path in _unreadable(context) if _may_use(path, families)]
    context.note_skipped(unreadable)
    root = Path(context.root)
    code = (path for path in _excluded(context) if not is_doc(path))
    excluded = list(islice(code, _MAX_EXCLUDED + 1))
    mentioning = [path for path in excluded[:_MAX_EXCLUDED] if _mentions(root, path, terms)]
    if mentioning:
        context.notes.append(
            f"the name is also in {abbreviated(mentioning)}, which the config excludes"
        )
    elif len(excluded) > _MAX_EXCLUDED:
        context.notes.append("the config excludes too many files to search them all")
    return bool(unreadable or mentioning) or len(excluded) > _MAX_EXCLUDED


def has_unindexed_text(context: QueryContext) -> bool:
    """Whether plain text outside the docs was left out, as too large or as bulk data."""
    graph = context.graph
    if omissions(graph).has_bulk_text:
        return True
    return graph.remembered("has large text", lambda: _has_large_text(context))


def _has_large_text(context: QueryContext) -> bool:
    for path in PlainText(context.graph).unindexed_paths():
        with suppress(OSError):
            if not is_doc(path) and os.lstat(Path(context.root, path)).st_size > MAX_TEXT_BYTES:
                return True
    return False


def _unreadable(context: QueryContext) -> Iterator[str]:
    """Skipped files that are not indexed as text either, except minified copies."""
    searched = context.graph.skipped_though_read()
    for path, reason in skipped_files(context.graph).items():
        if path not in searched and path != ".git/" and not reason.startswith("minified"):
            yield path


def _may_use(path: str, families: set[str | None]) -> bool:
    """Whether a file could use a term. `None` is a route or path, which any language can use."""
    language = source_language(path)
    if not language or language.family == PROSE:
        return path.endswith("/")
    return language.family in families or None in families


def _excluded(context: QueryContext) -> Iterator[str]:
    root = Path(context.root)
    for path in omissions(context.graph).excluded:
        if not path.endswith("/"):
            yield path
            continue
        for folder, _, names in os.walk(root / path):
            files = (Path(folder, name).relative_to(root).as_posix() for name in sorted(names))
            yield from (file for file in files if may_be_text(file))


def _mentions(root: Path, path: str, terms: list[Term]) -> bool:
    with suppress(UnindexableError):
        text = decode(read_bytes(root, path))
        uses = (term for term in terms if term.phrase in text and term.pattern.search(text))
        return any(not t.is_common or t.is_unique or any(o in text for o in t.owners) for t in uses)
    return False

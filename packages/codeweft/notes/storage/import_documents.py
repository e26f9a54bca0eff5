"""Turn documents into draft notes: one for each section with enough text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from codeweft.notes.note import MAX_BYTES, MAX_TITLE, Draft, one_line
from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import UnindexableError, UsageError
from codeweft_sitter.extract import extract
from codeweft_sitter.language import PROSE, source_language

_MAX_FILES = 2_000
_LEAST_WORDS = 8
_INSTALLED = ("node_modules", "site-packages")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_UNDERLINE = re.compile(r"\A([^\w\s`])\1+[ \t]*(?:\n|\Z)")


def drafts_in(path: Path, root: Path) -> tuple[list[Draft], dict[str, str]]:
    """Drafts, and why each document or section was skipped. `source` is relative to the root."""
    if not path.exists():
        raise UsageError(f"{path} does not exist. Give a document, or a folder of them.")
    base = root if path.is_relative_to(root) else path.parent
    drafts, skipped = [], {}
    for count, file in enumerate(_documents(path), 1):
        if count > _MAX_FILES:
            raise UsageError(f"{path} holds over {_MAX_FILES:,} documents. Give a part of it.")
        name = file.relative_to(base).as_posix()
        shown = name.encode("utf-8", "backslashreplace").decode()
        try:
            sections = list(_sections(shown, decode(read_bytes(base, name))))
        except UnindexableError as error:
            skipped[shown] = str(error)
            continue
        for draft in sections:
            if len(draft.body.encode()) > MAX_BYTES // 2:
                skipped[draft.source] = f"it is longer than {MAX_BYTES >> 11} KiB"
            elif len(draft.body.split()) >= _LEAST_WORDS:
                drafts.append(draft)
    if not (drafts or skipped):
        raise UsageError(f"{path} holds no Markdown, reStructuredText or text to learn from.")
    return drafts, skipped


def _documents(path: Path) -> Iterator[Path]:
    alone = (str(path.parent), list[str](), [path.name])
    for folder, folders, names in os.walk(path) if path.is_dir() else [alone]:
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _INSTALLED)
        for file in (Path(folder, name) for name in sorted(names)):
            if (language := source_language(file.name)) and language.family == PROSE:
                yield file


def _sections(path: str, text: str) -> Iterator[Draft]:
    """One draft per section. Titles include the document's, since "Usage" alone is unclear."""
    text, language = _FRONT_MATTER.sub("", text), source_language(path)
    assert language
    file, *headings = extract(path, text, language).symbols
    lines, subject = text.split("\n"), file.doc or Path(path).stem
    stops = [each.first_line - 1 for each in headings] + [len(lines)]
    yield _draft(subject, lines[: stops[0]], path)
    for heading, stop in zip(headings, stops[1:], strict=True):
        title = subject if heading is headings[0] else f"{subject}: {heading.name}"
        yield _draft(title, lines[heading.line : stop], f"{path}#{heading.qualified}")


def _draft(title: str, lines: list[str], source: str) -> Draft:
    body = _UNDERLINE.sub("", "\n".join(lines)).strip("\n").rstrip()
    return Draft(title=one_line(title)[:MAX_TITLE].strip(), body=body, source=source)

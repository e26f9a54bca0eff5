"""The columns and keys that a change renames in SQL and config files, as search terms."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from codeweft.index.revision import Revision
from codeweft.query.text_matches.terms import CONFIG_FILE, Term, key_term
from codeweft.workspace.files.reading import decode, read_bytes
from codeweft.workspace.files.secret_files import without_secrets
from codeweft.workspace.git.history import Differences, History
from codeweft_model.errors import UnindexableError

_MAX_KEYS = 50  # per file; a file with more is a data table
_NAME = r"""["'`\[]?([^\W\d][\w.-]{0,80})["'`\]]?"""
_KEY = re.compile(rf"^[ \t]*{_NAME}([ \t]*[:=].*)", re.MULTILINE)
_COLUMN = re.compile(rf"^[ \t]*(?:CREATE TABLE )?{_NAME}([ \t].*)", re.MULTILINE | re.IGNORECASE)
_MIGRATION = re.compile(
    rf"\b(?:RENAME(?: COLUMN)?(?= \S+ TO\b)|DROP COLUMN(?: IF EXISTS)?) {_NAME}", re.IGNORECASE
)


def renamed_in_text(root: Path, new: Revision, differences: Differences) -> list[Term]:
    wanted = [path for path in differences if _is_sql(path) or CONFIG_FILE.search(path)]
    files = new.graph.files() if wanted else {}
    paths = [path for path in wanted if path in files and files[path].is_text]
    blobs = {path: blob for path in paths if (blob := differences[path].blob)}
    olds = dict(zip(blobs, History(root).contents(blobs.values()), strict=True)) if blobs else {}
    names: list[str] = []
    for path in paths:
        folder = next((each for each in new.folders if (each / path).is_file()), root)
        with suppress(UnindexableError):
            before = decode(without_secrets(path, olds.get(path, b""), decode))
            found = list(_names_gone(path, before, decode(read_bytes(folder, path))))
            names += found if len(found) <= _MAX_KEYS else ()
    return list(map(key_term, dict.fromkeys(names)))


def _is_sql(path: str) -> bool:
    return path.lower().endswith(".sql")


def _names_gone(path: str, old: str, new: str) -> Iterator[str]:
    """Names that another replaces on an otherwise equal line, or that a new migration ends."""
    declaration = _COLUMN if _is_sql(path) else _KEY
    before, after = dict(declaration.findall(old)), dict(declaration.findall(new))
    rests = {rest for name, rest in after.items() if name not in before}
    yield from (name for name, rest in before.items() if name not in after and rest in rests)
    if _is_sql(path):
        earlier, now = (_MIGRATION.findall(" ".join(text.split())) for text in (old, new))
        yield from (name for name in now if name not in earlier)

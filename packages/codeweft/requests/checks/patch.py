"""A patch for `git apply` that keeps each file's encoding and line endings."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import CodeweftError
from codeweft_model.positions import Position

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def file_patch(root: Path, path: str, old: str, replacements: Mapping[Position, str]) -> str:
    """Replace `old` at some places. Bytes that are not UTF-8 come out as surrogate escapes."""
    data = read_bytes(root, path)
    decoded, before = (
        decode(data).split("\n"),
        _LINE.findall(data.decode("utf-8", "surrogateescape")),
    )
    after = before.copy()
    for (line, column), new in sorted(replacements.items(), reverse=True):
        # Columns count decoded characters, so the place is found as the name's nth occurrence.
        nth = decoded[line - 1][: column - 1].count(old)
        parts = "".join(after[line - 1 : line]).split(old, nth + 1)
        if len(parts) != nth + 2:
            raise CodeweftError(f"{path} cannot be patched as it is saved. Save it as UTF-8.")
        after[line - 1] = old.join(parts[:-1]) + new + parts[-1]
    return "".join(
        _terminated(difflib.unified_diff(before, after, _quoted(f"a/{path}"), _quoted(f"b/{path}")))
    )


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'[\s"\\]', name) else name


def _terminated(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"

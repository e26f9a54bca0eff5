"""The folder of concept pages: which part of one is generated, and whether its sources changed.

The status line imports this, so it imports little.
"""

import os
import stat

CONCEPTS = ".codeweft/concepts"
# Text from a model or a source file never starts a line, so it cannot forge these markers.
OPENING = "<!-- codeweft:concept format=1 -->"
CLOSING = "<!-- codeweft:end. The above is generated. What you write below is kept. -->"
SOURCES = "## Sources"

_ANY_OPENING = "<!-- codeweft:concept"
_MAX_BYTES = 16 << 20


class PageError(ValueError):
    """A generated page cannot be parsed, and so must not be overwritten."""


def text_hash(text: str) -> str:
    return source_hash(text.encode("utf-8", "replace"))


def source_hash(data: bytes) -> str:
    """A hash that ignores a BOM and line endings, and so is the same in every checkout."""
    from hashlib import blake2b

    plain = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return blake2b(plain, digest_size=12).hexdigest()


def page_names(root: str | os.PathLike[str]) -> list[str]:
    try:
        names = os.listdir(os.path.join(root, CONCEPTS))
    except OSError:
        return []
    return sorted(name[:-3] for name in names if name.endswith(".md") and name.isprintable())


def page_path(name: str) -> str:
    return f"{CONCEPTS}/{name}.md"


def read_page(root: str | os.PathLike[str], name: str) -> tuple[str, str, str] | None:
    """The text above, in and below the generated block. None if the page has no such block."""
    if (data := _bytes(root, page_path(name))) is None:
        return None
    text = "\n" + _decoded(data)
    above, opening, rest = text.partition(f"\n{_ANY_OPENING}")
    if not opening:
        return None
    first, _, rest = rest.partition("\n")
    if _ANY_OPENING + first.rstrip() != OPENING:
        raise PageError("its format is not 1; a newer codeweft may read it")
    block, closing, below = rest.partition(f"\n{CLOSING}")
    if not closing:
        raise PageError("the marker that ends its generated block is missing")
    block = "\n".join(line.rstrip() for line in block.split("\n"))
    return f"{above}\n"[1:], block, below.removeprefix("\n")


def sources_in(block: str) -> dict[str, str]:
    """The hash of each source that the block lists, by path."""
    lines = block.partition(f"\n{SOURCES}\n")[2].split("\n")
    pairs = (line[2:].rstrip().rpartition(" ") for line in lines if line.startswith(("- ", "* ")))
    return {code_span_text(path): hash_ for path, _, hash_ in pairs}


def code_span_text(span: str) -> str:
    """The text in a Markdown code span."""
    inner = span.strip("`")
    return inner[1:-1] if inner.startswith(" ") and inner.endswith(" ") else inner


def has_changed(root: str | os.PathLike[str], path: str, hash_: str) -> bool:
    data = _bytes(root, path)
    return data is None or source_hash(data) != hash_


def stale_pages(root: str | os.PathLike[str], newest: int | None = None) -> dict[str, list[str]]:
    """Each stale page's changed sources. `newest` limits how many sources of a page are read."""
    stale = {}
    for name in page_names(root):
        try:
            page = read_page(root, name)
        except PageError:
            continue
        sources = sources_in(page[1]) if page else {}
        paths = sorted(sources, key=lambda path: -_written(root, path))[:newest]
        if changed := sorted(path for path in paths if has_changed(root, path, sources[path])):
            stale[page_path(name)] = changed
    return stale


def _written(root: str | os.PathLike[str], path: str) -> float:
    try:
        info = os.lstat(os.path.join(root, path)) if _is_inside(path) else None
    except OSError:
        info = None
    return max(info.st_mtime, info.st_ctime) if info else float("inf")


def _is_inside(path: str) -> bool:
    """Whether a path stays in the root. A page is untrusted, and may name any path."""
    steps = path.replace(os.sep, "/").split("/")
    return not ({"", ".."}.intersection(steps) or os.path.splitdrive(path)[0] or "\0" in path)


def _bytes(root: str | os.PathLike[str], path: str) -> bytes | None:
    if not _is_inside(path):
        return None
    full = os.path.normpath(os.path.join(root, path))
    try:
        info = os.lstat(full)
        is_direct = os.path.normcase(os.path.realpath(full)) == os.path.normcase(full)
        if not (is_direct and stat.S_ISREG(info.st_mode) and info.st_size <= _MAX_BYTES):
            return None
        with open(full, "rb") as file:
            return file.read()
    except OSError:
        return None


def _decoded(data: bytes) -> str:
    if b"\0" not in data and b"\r" not in data:
        try:
            return data.decode("utf-8-sig")
        except UnicodeError:
            pass
    from codeweft.workspace.files.reading import decode
    from codeweft_model.errors import UnindexableError

    try:
        return decode(data)
    except UnindexableError:
        return ""

"""Which of the files that have no grammar are indexed as plain text."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable

MAX_TEXT_BYTES = 1024 * 1024
_MAX_ALIKE = 500  # more files of one extension in one folder are a data set
_MAX_FILES = 20_000  # every query stats each of them

_LOCK_FILE = r"[.-]lock(?:b|file|\.json|\.ya?ml|\.hcl)?|\.sum|shrinkwrap\.json|Package\.resolved"
_BUILT = r"[.-]min\.\w+|\.(?:map|log|tsbuildinfo)"
_DATA = "csv tsv jsonl ndjson geojson svg dat parquet npy npz pkl db sqlite sqlite3 weft"
# Listed by extension, since every query would otherwise stat these files too.
_BINARY = """
    png jpg jpeg gif webp avif ico icns bmp tif tiff psd pdf mp3 mp4 ogg wav webm mov
    ttf otf eot woff woff2 zip gz tgz bz2 xz zst tar 7z jar war whl
    mo pyc class o a so dylib dll exe wasm bin"""
_DOC = re.compile(r"(?:^|/)(?:docs?/|(?:README|CHANGE|NEWS|HISTORY|LICENSE)[^/]*$)|\.(?:md|rst)$")
_LEFT_OUT = re.compile(
    rf"(?:{_LOCK_FILE}|{_BUILT}|\.(?:{'|'.join((_DATA + _BINARY).split())}))$", re.IGNORECASE
)


def is_doc(path: str) -> bool:
    return bool(_DOC.search(path))


def may_be_text(path: str) -> bool:
    return not _LEFT_OUT.search(path)


def text_files(paths: Iterable[str]) -> list[str]:
    """Drop lock files, binaries and bulk data. Above the limit, keep the shallowest paths."""
    kinds = {p: (posixpath.dirname(p), posixpath.splitext(p)[1]) for p in paths if may_be_text(p)}
    alike = Counter(kinds.values())
    kept = (path for path, kind in kinds.items() if alike[kind] <= _MAX_ALIKE)
    return sorted(kept, key=lambda path: (path.count("/"), path))[:_MAX_FILES]

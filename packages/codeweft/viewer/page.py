"""The viewer as one HTML page, which holds its scripts and styles and may load nothing else."""

import gzip
import hashlib
import html
import json
from base64 import b64encode
from pathlib import Path
from string import Template
from typing import Any

import msgspec

from codeweft.render.budget import printable
from codeweft.workspace.secrets import masked_data

_STATIC = Path(__file__).with_name("static")


def page(title: str, data: dict[str, Any] | None = None) -> str:
    """With `data`, the page asks no server. It can then be passed on, so secrets are masked."""
    packed = gzip.compress(msgspec.json.encode(masked_data(data)), 6, mtime=0) if data else b""
    modules = json.dumps({"imports": _modules()})
    return Template(_read("index.html")).substitute(
        title=html.escape(printable(title)),
        connect="'none'" if data else "'self'",
        # No text in the page can hold a hash of itself, and the same graph gives the same page.
        nonce=hashlib.sha256(packed + modules.encode()).hexdigest(),
        style=_read("viewer.css"),
        licence=_read("vendor/cytoscape.LICENSE"),
        modules=modules,
        data=b64encode(packed).decode(),
    )


def _modules() -> dict[str, str]:
    """A page on the disk may import no file, so an import map gives each module as a URL."""
    paths = sorted(_STATIC.rglob("*.*js"))
    return {
        path.relative_to(_STATIC).as_posix(): "data:text/javascript;charset=utf-8;base64,"
        + b64encode(path.read_bytes()).decode()
        for path in paths
    }


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")

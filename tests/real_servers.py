"""Running the table's rows against their real programs, which `.ci/install-servers` installs."""

import os
import re
import threading
from contextlib import closing

import pytest

from codeweft_lsp.client.blocking_client import Document, Location, LspClient
from codeweft_lsp.servers.discovery import Finder
from codeweft_lsp.servers.registry import SERVERS
from codeweft_lsp.servers.setup_context import Source
from codeweft_model.positions import Position, utf16_offset
from support import contents, missing

# Installed only by `.ci/install-servers --all`.
_OPTIONAL = {"basedpyright", "pyrefly", "intelephense", "dart"}
_OPTIONAL |= {"lua-language-server", "kotlin-language-server"}

_LANGUAGES = {
    "py": "python",
    "ts": "typescript",
    "rs": "rust",
    "kt": "kotlin",
    "cc": "cpp",
    "h": "c",
}
_LANGUAGES |= dict.fromkeys(["js", "jsx", "mjs", "cjs"], "javascript")


def servers_for(*languages, only_safe=False):
    servers = [server for server in SERVERS if set(languages) & set(server.languages)]
    servers = [server for server in servers if not (only_safe and server.unsafe)]
    return pytest.mark.parametrize("server", servers, ids=lambda server: server.name)


def program_of(server, root):
    for program in Finder(root).installed(server.languages[0]):
        if program.server is server:
            return program
    is_optional = server.name in _OPTIONAL and os.environ.get("ALL_SERVERS") != "true"
    return missing(server.name, is_optional)


def plant(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
        (root / path).chmod(0o755 if text.startswith("#!") else 0o644)


def check(server, root, files, linger=0, trusted=False):
    """The name after «?x» must lead to the name after «x», or out of the tree if there is none.

    After «?» it must lead nowhere. Without trust, the tree must be left as it was.
    """
    program = program_of(server, root)
    texts, sites, targets = _unmarked(files)
    plant(root, texts)
    before, sources = contents(root), {path: _source(path, text) for path, text in texts.items()}
    sources = {path: each for path, each in sources.items() if each.language in server.languages}
    documents = [Document(p, sources[p].language, texts[p], list(sites[p])) for p in sites]
    with closing(LspClient(program, Finder(root, trusted), sources)) as running:
        _expect(running, documents, sites, targets)
        threading.Event().wait(linger)
        assert trusted or contents(root) == before
        if not running.follows_edits:
            return

        # It must follow an edit at once: here, one that moves the targets in other files.
        edited = {at.path for at in targets.values()} & sources.keys() - sites.keys()
        texts = {path: texts[path].replace("\n", "\n\n", 1) for path in edited}
        plant(root, texts)
        running.hold(Document(path, sources[path].language, texts[path]) for path in edited)
        for label, at in targets.items():
            targets[label] = at._replace(line=at.line + (at.path in edited and at.line > 1))
        _expect(running, documents, sites, targets)


def _expect(running, documents, sites, targets):
    actual = {
        document.path: [{at if at.path else None for at in found or ()} for found in answers]
        for document, answers in running.ask(documents)
    }
    assert actual == {
        path: [{targets.get(label)} if label else set() for label in labels.values()]
        for path, labels in sites.items()
    }


def _source(path, text):
    ending, package = path.rpartition(".")[2], re.match(r"package ([\w.]+);", text)
    return Source(_LANGUAGES.get(ending, ending), package[1] if package else "")


def _unmarked(files):
    texts, sites, targets = {}, {}, {}
    for path, marked in files.items():
        text, *rest = re.split("«(.*?)»", marked)
        for label, following in zip(rest[::2], rest[1::2], strict=True):
            lines = text.split("\n")
            here = Position(len(lines), len(lines[-1]) + 1)
            if label.startswith("?"):
                sites.setdefault(path, {})[here] = label[1:]
            else:
                targets[label] = Location(path, here.line, utf16_offset(lines[-1], here.column) + 1)
            text += following
        texts[path] = text
    return texts, sites, targets

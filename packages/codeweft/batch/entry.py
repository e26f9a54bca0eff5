"""The process that makes one entry's snapshot. It writes only in its scratch folder."""

import hashlib
import os
import pickle
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from codeweft.api import Repository
from codeweft.batch.job import OUTCOME, SNAPSHOT, Job, Outcome, end
from codeweft.batch.manifest import without_secrets
from codeweft.index.index import SERVER_FAILURES, Index
from codeweft.index.listing import list_indexable
from codeweft.index.snapshots.taking import take
from codeweft.version import VERSION
from codeweft.workspace.files.reading import digest, read_bytes
from codeweft.workspace.git.command import Git
from codeweft.workspace.git.remote import Remote
from codeweft_model.errors import CodeweftError, UnindexableError
from codeweft_sitter.language import languages


def _make(job: Job, scratch: Path) -> Outcome:
    entry, root = job.entry, Path(job.entry.source)
    if not (entry.is_url or root.is_dir()):
        raise CodeweftError("the machine that ran it has no such folder; give a git URL")
    if entry.is_url or entry.revision or _is_bare(root):
        root = scratch / "checkout" / entry.project
        remote = Remote(entry.source, entry.revision, root)
        state = remote.state()
        if not state or _recipe(job, root, state) != job.recipe:
            commit = remote.check_out()
            state = state or commit
    else:
        state = _state_of(root)
    if (recipe := _recipe(job, root, state)) == job.recipe:
        return Outcome("unchanged")
    index = Index(root, cache=scratch / "cache")
    built = Repository(index).build(lsp=job.settings.lsp, jobs=job.settings.processes)
    if not built.files:
        raise CodeweftError("it has no file that codeweft reads")
    if index.read(lambda graph: graph.get(SERVER_FAILURES, dict[str, str]), refresh=False):
        recipe = ""  # so that a rerun tries again
    files = take(index, scratch / SNAPSHOT, entry.project, recipe)
    skipped = [f"skipped {path}: {reason}" for path, reason in built.skipped.items()]
    return Outcome("built", files=files, warnings=built.warnings + skipped)


def _is_bare(folder: Path) -> bool:
    return all(os.path.exists(folder / name) for name in ("HEAD", "objects", "refs"))


def _state_of(root: Path) -> str:
    listing, omissions, layout = list_indexable(root)
    digests: dict[str, str | None] = dict.fromkeys(listing.paths)
    for path in listing.paths:
        with suppress(UnindexableError):
            digests[path] = digest(read_bytes(root, path))
    commit = Git(root).text("rev-parse", "--verify", "--quiet", "HEAD")
    return digest(msgspec.json.encode([commit, digests, omissions, layout], order="sorted"))


def _recipe(job: Job, root: Path, state: str) -> str:
    """A hash of every input that affects the snapshot."""
    servers = None
    if job.settings.lsp:
        from codeweft.index.lsp.servers import Servers

        choices = map(Servers.of(root, {}).choice, (each.name for each in languages()))
        servers = sorted({each.server.name for choice in choices for each in choice.programs})
    parts = [VERSION, without_secrets(job.entry.source), state, servers]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _end_with_input(scratch: Path) -> None:
    os.read(0, 1)
    end(psutil.Process().children(recursive=True))
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _work() -> None:
    job, scratch = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_input, args=(scratch,), daemon=True).start()
    try:
        outcome = _make(job, scratch)
    except (CodeweftError, OSError) as error:
        problem = str(error).replace(f" in {scratch / 'checkout' / job.entry.project}", "")
        outcome = Outcome("failed", problem.encode("utf-8", "replace").decode("utf-8"))
    (scratch / OUTCOME).write_bytes(msgspec.json.encode(outcome))


if __name__ == "__main__":
    _work()
    os._exit(0)

"""What both the served viewer and an export hold, in words that are meant for people."""

import sys
from typing import Any

from codeweft.api import Repository
from codeweft.index.index import Index
from codeweft.query.records import Audit, Reply, Result
from codeweft.render.lines import counted

_BOUNDARY_KINDS = ("route", "table", "column", "setting")


def shown(reply: Reply[Result], result: object = None) -> dict[str, Any]:
    """A reply for the page: its result, or what stands for that, and its audit."""
    return {
        "result": result or reply.result,
        "audit": _audit(reply.audit),
        "reason": reply.next.reason,
    }


def _audit(audit: Audit) -> str:
    guesses = audit.edges.get("guess", 0)
    parts = [f"{counted(guesses, 'link')} guessed from a name"] * bool(guesses)
    parts += [f"{counted(audit.unresolved, 'reference')} not resolved"] * bool(audit.unresolved)
    parts += (f"not shown: {f'{cut.count} ' * bool(cut.count)}{cut.what}" for cut in audit.cut)
    return "; ".join(parts + audit.notes)


def files(repository: Repository, index: Index, everything: bool) -> dict[str, Any]:
    """The graph of files, and the kind of each node that has a look of its own."""
    kinds = {node.id: node.kind for node in index.read(lambda g: g.boundaries(_BOUNDARY_KINDS))}
    return shown(repository.file_graph(everything=everything)) | {"kinds": kinds}


def routes(repository: Repository) -> dict[str, Any]:
    reply = repository.entrypoints(limit=sys.maxsize)
    found = (each for each in reply.result.entries if each.why == "route")
    by_path = sorted(found, key=lambda each: each.symbol.name.split(" ")[::-1])
    return {"result": by_path}


def checks(repository: Repository) -> dict[str, Any]:
    cycles = repository.overview("cycles")
    return shown(cycles) | {"unused": repository.overview("unused").result.unused}

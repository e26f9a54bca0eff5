"""A whole reply: its audit, the next step, and the result."""

import json
from typing import Any

import msgspec

from codeweft.query.records import Audit, Next, Reply, Result
from codeweft.render.budget import fit
from codeweft.render.results import blocks

MAX_BYTES = 8_000
MIN_BYTES = 1_000

_INDEX = {
    "current": "current",
    "unchecked": "not compared with the files",
    "building": "not ready",
    "unused": "the index was not used",
}


def as_text(reply: Reply[Result], max_bytes: int | None = None) -> str:
    def head(dropped: int) -> list[str]:
        return [f"audit: {_audit(reply.audit, dropped)}", f"next: {_next(reply.next)}"]

    return fit(head, list(blocks(reply.result)), max_bytes)


def as_data(reply: Reply[Result]) -> dict[str, Any]:
    return dict(msgspec.to_builtins(reply))


def _audit(audit: Audit, dropped: int) -> str:
    parts = [_INDEX[audit.index]]
    if dropped:
        parts.append(f"{_counted(dropped, 'line')} cut to fit")
    if audit.edges:
        bases = [
            (n, b if b in ("static", "guess") else f"from {b}") for b, n in audit.edges.items()
        ]
        shares = (
            f"all {bases[0][1]}" if len(bases) == 1 else ", ".join(f"{n} {b}" for n, b in bases)
        )
        parts.append(f"{_counted(sum(audit.edges.values()), 'edge')}, {shares}")
    if audit.unresolved:
        parts.append(f"{_counted(audit.unresolved, 'site')} unresolved")
    parts += (f"cut {f'{c.count} ' if c.count else ''}{c.what} ({c.remedy})" for c in audit.cut)
    return "; ".join(parts + audit.notes)


def _next(step: Next) -> str:
    request = f" {json.dumps(step.request, ensure_ascii=False)}" if step.request else ""
    return f"{step.action}{request} ({step.reason})"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"

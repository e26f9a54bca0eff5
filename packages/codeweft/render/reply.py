"""A whole reply: its audit, the next step, and the result."""

import json
from bisect import bisect_left
from typing import Any

import msgspec

from codeweft.notes.records import Recall
from codeweft.query.excerpts import BYTES_PER_TOKEN, Source
from codeweft.query.records import Audit, Cut, Next, Reply, Result
from codeweft.render.budget import fit, shortened
from codeweft.render.lines import counted
from codeweft.render.results import changes, lookup, rename, source, trace  # noqa: F401  (layouts)
from codeweft.render.results.basic import blocks
from codeweft.requests.changes.records import Changes
from codeweft.requests.lookup.records import BUDGET, USUAL_HITS, Lookup

MAX_BYTES = 8_000
MIN_BYTES = 1_000

_INDEX = {
    "current": "current",
    "unchecked": "not compared with the files",
    "snapshot": "a snapshot, with no sources",
    "building": "not ready",
    "unused": "the index was not used",
}


def as_text(reply: Reply[Result], max_bytes: int | None = None) -> str:
    def head(dropped: int) -> list[str]:
        return [f"audit: {_audit(reply.audit, dropped)}", f"next: {_next(reply.next)}"]

    return fit(head, list(blocks(reply.result)), _limit(reply, max_bytes))


def as_markdown(reply: Reply[Changes]) -> str:
    return changes.markdown(reply.result, _audit(reply.audit, 0))


def as_data(reply: Reply[Result], max_bytes: int | None = None) -> dict[str, Any]:
    """The JSON form. To fit, the longest lists lose their last, least important items."""
    whole: dict[str, Any] = msgspec.to_builtins(reply)
    if max_bytes and isinstance(reply.result, Source):
        max_bytes = _limit(reply, max_bytes)

    def is_too_big(data: dict[str, Any]) -> bool:
        return max_bytes is not None and len(msgspec.json.encode(data)) > max_bytes

    def keeping(length: int) -> dict[str, Any]:
        result, dropped = shortened(whole["result"], length)
        cuts = [*reply.audit.cut, Cut("items", dropped, "narrow the request")]
        audit = msgspec.structs.replace(reply.audit, cut=cuts)
        return whole | {"audit": msgspec.to_builtins(audit), "result": result}

    if isinstance(reply.result, Recall) and is_too_big(whole):
        for count, note in enumerate(reversed(whole["result"]["notes"]), 1):
            note.pop("body", None)
            cuts = [*reply.audit.cut, Cut("bodies, from the end", count, "recall a note's id")]
            whole["audit"]["cut"] = msgspec.to_builtins(cuts)
            if not is_too_big(whole):
                break
    if max_bytes is None or not is_too_big(whole):
        return whole
    too_long = bisect_left(range(max_bytes), True, key=lambda length: is_too_big(keeping(length)))
    return keeping(max(too_long - 1, 0))


def _limit(reply: Reply[Result], max_bytes: int | None) -> int | None:
    """The byte limit. A request's own budget overrides the general one."""
    if isinstance(reply.result, Lookup) and len(reply.result.hits) <= USUAL_HITS:
        return min(max_bytes or MAX_BYTES, BUDGET * BYTES_PER_TOKEN)
    budget = reply.result.budget if isinstance(reply.result, Source) else None
    return budget * BYTES_PER_TOKEN if budget else max_bytes


def _audit(audit: Audit, dropped: int) -> str:
    parts = [_INDEX[audit.index]]
    if dropped:
        parts.append(f"{counted(dropped, 'line')} cut to fit")
    if audit.edges:
        from_servers = f"from {' and '.join(audit.servers)}"
        bases = [
            (count, from_servers if basis == "lsp" else basis)
            for basis, count in audit.edges.items()
        ]
        shares = (
            f"all {bases[0][1]}" if len(bases) == 1 else ", ".join(f"{n} {b}" for n, b in bases)
        )
        parts.append(f"{counted(sum(audit.edges.values()), 'edge')}, {shares}")
    if audit.unresolved:
        parts.append(f"{counted(audit.unresolved, 'site')} unresolved")
    for cut in audit.cut:
        remedy = "" if dropped else f" ({cut.remedy})"  # asking for more would only drop more
        parts.append(f"cut {f'{cut.count} ' if cut.count else ''}{cut.what}{remedy}")
    return "; ".join(parts + audit.notes)


def _next(step: Next) -> str:
    request = f" {json.dumps(step.request, ensure_ascii=False)}" if step.request else ""
    return f"{step.action}{request} ({step.reason})"

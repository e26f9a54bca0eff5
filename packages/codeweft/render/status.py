"""The index's own state, for people."""

from msgspec.structs import astuple

from codeweft.index.drift import Drift
from codeweft.query.stats import Stats
from codeweft.render.budget import printable

_COLUMNS = ("files", "with errors", "settled", "symbols", "lsp", "static", "guess", "unresolved")


def stats_text(stats: Stats) -> str:
    rows: list[tuple[str, ...]] = [("language", *_COLUMNS)]
    rows += (
        (name, *(f"{n:,}" for n in astuple(counts))) for name, counts in stats.languages.items()
    )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    skipped = [f"skipped {path}: {reason}" for path, reason in stats.skipped.items()]
    lines = table if stats.languages else ["no file is indexed"]
    return "\n".join(map(printable, lines + skipped + stats.server_problems))


def drift_text(drift: Drift) -> str:
    if not drift.indexed:
        return "there is no index; run `codeweft build`"
    changes = {"added": drift.added, "changed": drift.changed, "removed": drift.removed}
    lines = [printable(f"{how} {path}") for how, paths in changes.items() for path in paths]
    return "\n".join(lines) or "the index is current"

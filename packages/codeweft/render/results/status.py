"""The output of `stats`, `doctor` and `check`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import astuple

from codeweft.index.drift import Drift
from codeweft.index.lsp.gains import ServerGain
from codeweft.render.budget import inert
from codeweft.render.lines import counted
from codeweft.requests.reports.doctor import (
    AgentCheck,
    Doctor,
    Handshake,
    IndexCheck,
    Problem,
    ServerCheck,
)
from codeweft.requests.reports.stats import Counts, Stats

_MAX_PATHS = 10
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
    lines += (_share(name, stats.languages[name], each) for name, each in stats.servers.items())
    return "\n".join(map(inert, lines + skipped + stats.server_problems))


def _share(language: str, counts: Counts, servers: Sequence[str]) -> str:
    share = counts.lsp / (counts.lsp + counts.static)
    return f"{' and '.join(servers)} settled {share:.1%} of the {language} edges"


def doctor_text(doctor: Doctor) -> str:
    sections = [
        _index_section(doctor.index),
        _servers_section(doctor),
        _agents_section(doctor.agents),
        _mcp_section(doctor.mcp),
    ]
    return "\n\n".join("\n".join(map(inert, lines)) for lines in sections)


def _problems(problems: Iterable[Problem], indent: str = "  ") -> list[str]:
    return [indent + line for each in problems for line in (each.what, f"  fix: {each.fix}")]


def _index_section(index: IndexCheck) -> list[str]:
    size = f", {counted(index.files, 'file')} in {index.folder}" * bool(index.files)
    paths: dict[Problem, list[str]] = defaultdict(list)
    for path, problem in index.skipped.items():
        paths[problem].append(path)
    skipped = (Problem(f"skipped ({p.what}): {_first(paths[p])}", p.fix) for p in paths)
    return [f"index: {index.state}{size}", *_problems([*index.problems, *skipped])]


def _first(paths: list[str]) -> str:
    more = len(paths) - _MAX_PATHS
    return ", ".join(paths[:_MAX_PATHS]) + f" and {more} more (see --json)" * (more > 0)


def _agents_section(agents: list[AgentCheck]) -> list[str]:
    lines = []
    for agent in agents:
        if agent.wired or agent.problems or agent.detected:
            state = ", ".join(agent.wired) or f"not wired: `codeweft init --agents {agent.id}`"
            lines += [f"  {agent.name}: {state}", *_problems(agent.problems, "    ")]
    return ["agents", *lines] if lines else ["agents: none is wired; run `codeweft init`"]


def _mcp_section(mcp: Handshake) -> list[str]:
    state = f"answers, and offers {', '.join(mcp.tools)}" if mcp.tools else "does not answer"
    return [f"MCP server: {state}", *_problems(mcp.problems)]


def _servers_section(doctor: Doctor) -> list[str]:
    rows = [
        (check.language, f"{check.server or '-'}{' (untried)' * check.untried}", _state(check))
        for check in doctor.servers
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    trust = "trusted" if doctor.trusted else "not trusted"
    lines = [f"language servers (this repository is {trust})"]
    for row, check in zip(rows, doctor.servers, strict=True):
        lines.append("  ".join(["", *map(str.ljust, row, widths), _where(check)]).rstrip())
        lines += (f"    {problem}" for problem in check.problems)
        lines += [f"      fix: {check.fix}"] if check.fix else []
    return lines


def _state(check: ServerCheck) -> str:
    if check.state != "found":
        return check.state
    return "works" if check.tested else "found, not needed"


def gain_text(gain: ServerGain) -> str:
    asked = gain.settled + gain.changed + gain.confirmed + gain.open + gain.failed
    if not asked:
        return f"{gain.server}: nothing to ask"
    outcomes = f"{gain.settled:,} settled, {gain.changed:,} changed, {gain.confirmed:,} confirmed"
    failed = f", {gain.failed:,} failed ({gain.error or 'malformed reply'})" * bool(gain.failed)
    return inert(
        f"{gain.server}: of {counted(asked, 'site')}, {outcomes}, {gain.open:,} still open{failed}"
    )


def _where(check: ServerCheck) -> str:
    return f"install: {check.install}" if check.install else check.program or ""


def drift_text(drift: Drift) -> str:
    changes = {"added": drift.added, "changed": drift.changed, "removed": drift.removed}
    lines = [f"{how} {path}" for how, paths in changes.items() for path in paths]
    state = "the index is current" if drift.indexed else "there is no index; run `codeweft build`"
    pages = [f"stale {page}: {_first(paths)}" for page, paths in drift.stale_pages.items()]
    fix = ["`codeweft build --deep` renews stale pages"] * bool(pages)
    return "\n".join(map(inert, [*(lines or [state]), *pages, *fix]))

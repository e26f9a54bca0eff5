"""`doctor`: what is installed, pending or broken, and the fix. It builds no index."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from codeweft.index.drift import drift
from codeweft.index.index import SERVER_FAILURES, Index
from codeweft.index.listing import list_indexable
from codeweft.index.lsp.servers import FIX, Servers
from codeweft.query.context import abbreviated, skipped_files
from codeweft.workspace.config import CONFIG
from codeweft.workspace.user_config import user_config
from codeweft_lsp.servers.discovery import Installed
from codeweft_lsp.servers.registry import LANGUAGES
from codeweft_model.errors import CodeweftError, DamagedCacheError
from codeweft_sitter.language import source_language

_EXCLUDE = f"if it should not count, add it to `exclude` in {CONFIG}"
# Keyed by a phrase in the reason that a file was skipped.
_FIXES = {
    "--follow-": f"run that command or, {_EXCLUDE}",
    "cannot be read": f"make it readable or, {_EXCLUDE}",
    "git tracks it": f"take it out of the ignore rules or, {_EXCLUDE}",
    "its name is not": "rename it",
    "not valid": "fix its syntax",
    "symbolic link": f"its target is indexed if it is in the repository; {_EXCLUDE}",
    "bug in codeweft": "report it, with the file if you can",
}


class Problem(Struct, frozen=True):
    what: str
    fix: str


class IndexCheck(Struct, frozen=True):
    state: Literal["current", "stale", "missing", "blocked"]
    folder: str
    files: int = 0
    skipped: dict[str, Problem] = {}  # by path
    problems: list[Problem] = []


class AgentCheck(Struct, frozen=True):
    id: str
    name: str
    detected: bool
    wired: list[str]  # which of server, guide, hooks and status line are installed
    problems: list[Problem]


class Handshake(Struct, frozen=True):
    """The result of a handshake with codeweft's own MCP server."""

    tools: list[str]
    problems: list[Problem]


class ServerCheck(Struct, frozen=True, rename="camel"):
    language: str
    state: Literal["found", "missing", "waiting for trust", "off", "failed"]
    server: str | None  # the preferred server, installed or not
    program: str | None
    untried: bool  # its setup has never been tested against the real server
    problems: list[str]
    install: str | None  # the command, if it is missing
    fix: str | None  # if it failed
    tested: bool = False  # it was asked about a tiny project


class Doctor(Struct, frozen=True, rename="camel"):
    """The report, with one field for each section."""

    index: IndexCheck
    trusted: bool
    servers: list[ServerCheck]
    agents: list[AgentCheck]
    mcp: Handshake


def doctor(index: Index, agents: list[AgentCheck], mcp: Handshake) -> Doctor:
    servers, failures = Servers.of(index.root, {}), _failures(index)
    trials = _trials(servers, _languages(index))
    checks = [_check(language, servers, failures, trials) for language in sorted(LANGUAGES)]
    return Doctor(_index(index), servers.finder.is_trusted, checks, agents, mcp)


def _index(index: Index) -> IndexCheck:
    folder = str(index.cache.folder)
    try:
        found = drift(index)
    except CodeweftError as error:
        problem = Problem(str(error), "fix that, and run `codeweft build`")
        return IndexCheck("blocked", folder, problems=[problem])
    if not found.indexed:
        problem = Problem("there is no index that this version can read", "run `codeweft build`")
        return IndexCheck("missing", folder, problems=[problem])
    files, skipped = index.read(lambda g: (len(g.files_under("")), skipped_files(g)), refresh=False)
    problems = []
    if stale := [*found.added, *found.changed, *found.removed]:
        problems.append(Problem(f"it lags behind {abbreviated(stale)}", "any query refreshes it"))
    if not files:
        fix = f"give another folder, or check .gitignore and {CONFIG}"
        problems.append(Problem("no file is indexed", fix))
    explained = {path: Problem(why, _fix_for(why)) for path, why in skipped.items()}
    return IndexCheck("stale" if stale else "current", folder, files, explained, problems)


def _fix_for(reason: str) -> str:
    return next((fix for words, fix in _FIXES.items() if words in reason), _EXCLUDE)


def _failures(index: Index) -> dict[str, str]:
    with suppress(DamagedCacheError), index.reading() as graph:
        return (graph and graph.get(SERVER_FAILURES, dict[str, str])) or {}
    return {}


def _languages(index: Index) -> list[str]:
    """The repository's languages that have servers, or all of them if it has none."""
    paths: list[str] = []
    with suppress(CodeweftError):
        paths = list_indexable(index.root).listing.paths
    present = {language.name for path in paths if (language := source_language(path))}
    return [each for each in LANGUAGES if each in present] or list(LANGUAGES)


def _trials(servers: Servers, languages: list[str]) -> dict[Installed, str | None]:
    """Run each language's preferred server on a tiny project. Return each one's failure, if any."""
    from codeweft_lsp.client.trial import failure_of

    chosen = {p: each for each in reversed(languages) for p in servers.choice(each).programs[:1]}
    with ThreadPoolExecutor() as threads:
        failures = threads.map(lambda p: failure_of(p, servers.finder, chosen[p]), chosen)
        return dict(zip(chosen, failures, strict=True))


def _check(
    language: str,
    servers: Servers,
    failures: dict[str, str],
    trials: Mapping[Installed, str | None],
) -> ServerCheck:
    choice = servers.choice(language)
    server = choice.server
    failures = {p.server.name: why for p in choice.programs if (why := trials.get(p))} | failures
    names = (each.server.name for each in choice.programs)
    failed = [failures[name].partition(FIX)[0] for name in names if name in failures]
    return ServerCheck(
        language,
        "failed" if server and choice.programs and server.name in failures else choice.state,
        server.name if server else None,
        str(choice.programs[0].executable) if choice.programs else None,
        server is not None and not server.is_tried,
        [choice.problem] if choice.problem else failed,
        (server.install or None) if server and choice.state == "missing" else None,
        _fix_for_server(language, server.repair) if server and failed else None,
        any(each in trials for each in choice.programs),
    )


def _fix_for_server(language: str, repair: str) -> str:
    return f"{repair} and run `codeweft build --lsp`, or set {language} in {user_config()}"

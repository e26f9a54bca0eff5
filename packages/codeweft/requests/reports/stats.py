"""Counts of what is indexed, by language and basis, and of what is not."""

from collections import Counter, defaultdict

from msgspec import Struct

from codeweft.index.index import SERVER_PROBLEMS
from codeweft.query.context import omissions, skipped_files
from codeweft.query.graph.name_matches import Guesser
from codeweft.store.graph.reader import Graph


class Counts(Struct, frozen=True, rename="camel"):
    files: int = 0
    with_errors: int = 0  # files that have syntax errors, and are indexed as far as they parse
    settled: int = 0  # files with no pending language server requests
    symbols: int = 0
    lsp: int = 0  # edges by basis, without those that a declaration implies
    static: int = 0
    guess: int = 0
    unresolved: int = 0  # sites


class Stats(Struct, frozen=True, rename="camel"):
    languages: dict[str, Counts]
    skipped: dict[str, str]  # the reason, by path
    unsupported: dict[str, int]  # by extension
    servers: dict[str, list[str]]  # the servers that gave each language's `lsp` edges
    server_problems: list[str]


def stats(graph: Graph) -> Stats:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for language, what, count in graph.counts_by_language():
        if language:  # a template has edges, but no language
            counts[language][what] = count
    guesser, files = Guesser(graph), graph.files()
    whole, servers = graph.answers.whole(), defaultdict[str, set[str]](set)
    for language, each in counts.items():
        own = [file for file in files.values() if file.family and file.language == language]
        each["settled"] = sum(file.id in whole for file in own)
        servers[language].update(file.server for file in own if file.server and each["lsp"])
    for file in graph.files_under(""):
        language = files[file.id].language or ""
        counts[language]["guess"] += len(guesser.links(graph.open_sites_in(file)))
    return Stats(
        {language: Counts(**counts[language]) for language in sorted(counts)},
        skipped_files(graph),
        dict(sorted(omissions(graph).unsupported.items())),
        {language: sorted(names) for language, names in sorted(servers.items()) if names},
        graph.get(SERVER_PROBLEMS, list[str]) or [],
    )

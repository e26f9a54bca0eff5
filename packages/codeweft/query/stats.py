"""Counts of what is indexed, by language and basis, and of what is not."""

from collections import Counter, defaultdict

from msgspec import Struct

from codeweft.index.index import SERVER_PROBLEMS
from codeweft.query.guesses import Guesser
from codeweft.query.inquiry import omissions, skipped_files
from codeweft.store.graph import Graph


class Counts(Struct, frozen=True, rename="camel"):
    files: int = 0
    with_errors: int = 0  # files that have syntax errors, and are indexed as far as they parse
    settled: int = 0  # files whose call sites a language server has been asked about
    symbols: int = 0
    lsp: int = 0  # edges by basis, without those that a declaration implies
    static: int = 0
    guess: int = 0
    unresolved: int = 0  # sites


class Stats(Struct, frozen=True, rename="camel"):
    languages: dict[str, Counts]
    skipped: dict[str, str]  # the reason, by path
    unsupported: dict[str, int]  # by extension
    server_problems: list[str]


def stats(graph: Graph) -> Stats:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for language, what, count in graph.counts_by_language():
        counts[language][what] = count
    guesser, files = Guesser(graph), graph.files()
    for file in graph.files_under(""):
        language = files[file.id].language or ""
        counts[language]["guess"] += len(guesser.links(graph.open_sites_in(file)))
    return Stats(
        {language: Counts(**counts[language]) for language in sorted(counts)},
        skipped_files(graph),
        dict(sorted(omissions(graph).unsupported.items())),
        graph.get(SERVER_PROBLEMS, list[str]) or [],
    )

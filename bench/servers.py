"""Time a harvest against asking the same server for each symbol's references, and see how many of
the server's edges outlast a one-line edit."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median, median_low
from typing import Any, NamedTuple
from unittest.mock import patch

from lsprotocol import types as lsp

import codeweft
from codeweft.index.index import Index
from codeweft.index.lsp.requests import indexed_text
from codeweft.index.lsp.servers import Servers
from codeweft.store.graph.reader import Graph
from codeweft_lsp.client.blocking_client import Document, LspClient
from codeweft_lsp.client.connection import Connection
from codeweft_lsp.servers.registry import LANGUAGES
from codeweft_lsp.servers.setup_context import Source
from codeweft_model.positions import Position
from subject import copy_of, exported

EDITED_FUNCTIONS = 5  # of the most called, and as many of those with the most server edges


class Cost(NamedTuple):
    seconds: float
    requests: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.requests:,} requests"


def cost(work: Callable[[], object]) -> Cost:
    ask, batches = Connection.ask, []

    def counting(connection: Connection, method: str, questions: Sequence[object]) -> Any:
        batches.append(len(questions) if method != lsp.INITIALIZE else 0)
        return ask(connection, method, questions)

    with patch.object(Connection, "ask", counting):
        started = time.perf_counter()
        work()
        return Cost(time.perf_counter() - started, sum(batches))


class Bench:
    def __init__(self, root: Path, commands: dict[str, str], every_site: bool) -> None:
        self.root, self.commands, self.every_site = root, commands, every_site
        self.repository = codeweft.open(root)
        self.repository.build()
        indexed = Index(root).read(Graph.files).values()
        files = [file for file in indexed if file.family and file.language in LANGUAGES]
        if not files:
            raise SystemExit(f"{root.name} has no file in a language that has a server")
        [(language, _)] = Counter(file.language for file in files).most_common(1)
        self.servers = Servers.of(root, commands)
        if not (programs := self.servers.choice(language).programs):
            raise SystemExit(f"there is no server for {language}; see `codeweft doctor`")
        self.program = programs[0]
        self.files = [file for file in files if file.language in self.program.server.languages]
        others = {file.language for file in files} - set(self.program.server.languages)
        self.commands = dict.fromkeys(others, "off") | commands

    def harvest(self) -> None:
        built = self.repository.build(lsp=True, lsp_all=self.every_site, servers=self.commands)
        if built.warnings:
            raise SystemExit("\n".join(built.warnings))

    def references(self, documents: list[Document]) -> None:
        """With the same driver and settings. Unlike a harvest, it stores nothing."""

        def params(document: Any, position: Any) -> Any:
            context = lsp.ReferenceContext(include_declaration=False)
            return lsp.ReferenceParams(context=context, text_document=document, position=position)

        row = replace(self.program.server, question=lsp.TEXT_DOCUMENT_REFERENCES)
        sources = {file.path: Source(file.language, file.package or "") for file in self.files}
        client = LspClient(replace(self.program, server=row), self.servers.finder, sources)
        with patch.object(lsp, "DefinitionParams", params), closing(client):
            if not sum(len(each) for _, found in client.ask(documents) for each in found):
                raise SystemExit(f"{row.name} found no reference")

    def compare(self, runs: int) -> None:
        names = defaultdict(list)
        for node in exported(self.root, "node"):
            if "column" in node and node["kind"] != "file":
                names[node["file"]].append(Position(node["line"], node["column"]))
        documents = [
            Document(file.path, file.language, indexed_text(self.root, file), names[file.path])
            for file in self.files
        ]
        ours, theirs = [], []
        for _ in range(runs + 1):  # the first warms the server's caches, and is left out
            self.repository.build(rebuild=True)
            ours.append(cost(self.harvest))
            theirs.append(cost(lambda: self.references(documents)))
        harvest, references = median_low(ours[1:]), median_low(theirs[1:])
        print(f"{self.root.name}, {self.program.server.name}: harvest {harvest}")
        print(f"references of each symbol {references}")
        print(f"ratio {harvest.seconds / references.seconds:.2f}")

    def told(self) -> Counter[tuple[str, str, str]]:
        edges = (edge for edge in exported(self.root, "edge") if edge["basis"] == "lsp")
        return Counter((edge["kind"], edge["from"], edge["to"]) for edge in edges)

    def edit(self, title: str, change: Callable[[str, str], str]) -> None:
        nodes = {node["id"]: node for node in exported(self.root, "node")}
        if not (before := self.told()):
            raise SystemExit("the server settled no edge; try --lsp-all")
        calls = (edge for edge in exported(self.root, "edge") if edge["kind"] == "calls")
        rankings = Counter(e["to"] for e in calls), Counter(each[1] for each in before.elements())
        chosen = {}
        for ranking in rankings:
            ranked = [nodes[each] for each, _ in ranking.most_common()]
            functions = [node for node in ranked if node["kind"] in ("function", "method")]
            chosen |= {node["id"]: node for node in functions[:EDITED_FUNCTIONS]}
        shares, returns = [], []
        for node in chosen.values():
            path = self.root / node["file"]
            original = path.read_bytes()
            lines = original.decode().split("\n")
            lines[node["line"] - 1] = change(lines[node["line"] - 1], node["name"])
            path.write_bytes("\n".join(lines).encode())
            shares.append((self.told() & before).total() / before.total())
            returns.append(cost(self.harvest))
            path.write_bytes(original)
            self.harvest()
        print(
            f"{title}, in each of {len(chosen)} functions: of {before.total():,} server edges, "
            f"{median(shares):.1%} kept (worst {min(shares):.1%}); "
            f"the rest back in {median_low(returns)} (worst {max(returns)})"
        )


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--runs", type=int, default=3)
    options.add_argument("--server", action="append", default=[], metavar="LANGUAGE=COMMAND")
    options.add_argument("--lsp-all", action="store_true")
    given = options.parse_args()
    with copy_of(given.folder) as copy:
        bench = Bench(copy, dict(each.split("=", 1) for each in given.server), given.lsp_all)
        bench.compare(given.runs)
        bench.edit("a line added", lambda line, name: f"{line}\n")
        bench.edit("renamed", lambda line, name: line.replace(name, f"{name}Now", 1))

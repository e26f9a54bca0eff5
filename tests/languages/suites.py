"""Reads the Markdown suites beside this file.

A `##` heading starts a small project. Each code block under it is a file, named on its opening
fence. A comment that starts with an arrow lists every edge whose site is on that line:

    total = cart.total()  #-> calls Cart.total; accesses shop/cart.py#cart

A symbol of the same file is written without its path. `unknown NAME` is a call that was not
resolved, and a kind that ends with `?` is a guess. An edge that the site's enclosing symbol is
not the source of is written `SOURCE KIND TARGET`. Edges to external symbols, and the `contains`
and `exports` edges that merely repeat a declaration, are not listed.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from codeweft.index.index import Index
from codeweft.query.context import QueryContext, skipped_files
from codeweft.requests.reports.export import records

FOLDER = Path(__file__).parent
EXPECTATION = re.compile(r"\s*(?:#|//)-> (.*)$", re.MULTILINE)
FILE = re.compile(r"^```\w+ (\S+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_NAMES_ITS_SOURCE = {"overrides", "dispatches", "implements", "contains", "handles"}


class Project(NamedTuple):
    name: str
    files: dict[str, str]

    def expected(self):
        return {
            (path, number): set(found[1].split("; "))
            for path, text in self.files.items()
            for number, line in enumerate(text.split("\n"), 1)
            if (found := EXPECTATION.search(line))
        }

    def write(self, root):
        for path, text in self.files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            plain = "\n".join(EXPECTATION.sub("", line) for line in text.split("\n"))
            (root / path).write_text(plain, encoding="utf-8")


def projects():
    for suite in sorted(FOLDER.glob("*.md")):
        for section in suite.read_text(encoding="utf-8").split("\n## ")[1:]:
            title = section.partition("\n")[0]
            yield Project(f"{suite.stem}: {title}", dict(FILE.findall(section)))


def exported(root, may_skip=False):
    """Every record of the graph, then the sites that were not resolved."""

    def read(graph):
        for reason in skipped_files(graph).values():
            assert may_skip, reason
            assert "bug in codeweft" not in reason
        files = graph.files_under("")
        unresolved = [site for file in files for site in graph.open_sites_in(file)]
        return list(records(QueryContext(graph, str(root), True))), unresolved

    return Index(root).read(read)


def observed(root):
    every, unresolved = exported(root)
    found = defaultdict(set)
    declared = {(r["id"], r["line"], r.get("column")) for r in every if r["record"] == "node"}
    for edge in (record for record in every if record["record"] == "edge"):
        path, kind = edge["file"], edge["kind"]
        source, target = (edge[end].removeprefix(f"{path}#") for end in ("from", "to"))
        is_declaration = (edge["to"], edge["line"], edge["column"]) in declared
        is_own = edge["from"] == path or edge["to"].startswith(f"{edge['from']}.")
        if target.startswith("external:") or (
            kind in ("contains", "exports") and is_declaration and is_own
        ):
            continue
        words = f"{kind}{'?' * (edge['basis'] == 'guess')} {target}"
        found[path, edge["line"]].add(f"{source} {words}" if kind in _NAMES_ITS_SOURCE else words)
    for site in unresolved:
        if site.kind == "calls":
            found[site.path, site.line].add(f"unknown {site.name}")
    return dict(found)

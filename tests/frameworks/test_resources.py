"""Tables, settings, templates and triggers: the suites in `resources/`, edits and snapshots.

A suite's block named `expected` lists every call, trigger, rendering and use of a resource.
"""

from pathlib import Path

import pytest

from codeweft.index.index import Index
from codeweft.query.context import skipped_files
from codeweft_model.graph import RESOURCE_KINDS
from languages.suites import FILE, Project
from support import cold_export, data, export, printed, run, write


def applications():
    for suite in sorted((Path(__file__).parent / "resources").glob("*.md")):
        for section in suite.read_text(encoding="utf-8").split("\n## ")[1:]:
            yield Project(f"{suite.stem}: {section.splitlines()[0]}", dict(FILE.findall(section)))


def links(root):
    def read(graph):
        assert not skipped_files(graph)
        edges = [edge for file in graph.files_under("") for edge in graph.links_in(file)]
        nodes = graph.nodes(end for edge in edges for end in (edge.source, edge.target))
        return [(nodes[edge.source], edge, nodes[edge.target]) for edge in edges]

    for source, edge, target in Index(root).read(read):
        kind = edge.kind
        if target.kind in RESOURCE_KINDS or target.name == "PAGE":
            kind = "writes" if edge.manner == "write" else "reads"
        is_named = kind == "references" and source.is_test
        is_listed = is_named or kind in ("reads", "writes", "calls", "triggers", "renders")
        if is_listed and target.path:
            yield f"{source.qualified or source.id} {kind} {target.qualified or target.id}"


@pytest.mark.parametrize("application", list(applications()), ids=lambda each: each.name)
def test_an_application_has_exactly_the_links_that_it_lists(application, tmp_path):
    files = dict(application.files)
    expected = set(files.pop("expected").splitlines())
    Project(application.name, files).write(tmp_path)
    found = set(links(tmp_path))
    assert found == expected, f"missing {expected - found}, extra {found - expected}"


SHOP = {
    "db/schema.sql": "CREATE TABLE orders (\n  id int,\n  total int\n);\n",
    "application.yml": "mail:\n  retry:\n    limit: sevenfold\n",
    "templates/page.html": '{% include "row.html" %}\n',
    "templates/row.html": "<p>\n",
    "app.py": """\
import os
from flask import render_template
URL = os.environ["URL"]
def revenue(db):
    return db.execute('''
        SELECT sum(total)
        FROM orders''')
def count(db):
    return db.execute("SELECT id FROM orders")
def page():
    return render_template("page.html")
""",
}


def users(handle, *where):
    steps = data("impact", handle, *where)["steps"]
    return [step["relation"]["symbol"]["name"] for step in steps]


def test_resources_are_handles(root):
    write(root, SHOP)
    assert users("orders.total", root) == ["revenue"]
    assert sorted(users("orders", root)) == ["count", "revenue"]
    assert users("row.html", root) == ["page.html", "page"]
    assert data("impact", "URL", root)["symbol"]["kind"] == "setting"
    assert data("impact", "mail.retry.limit", root)["symbol"]["line"] == 3
    assert "SELECT sum(total)" in printed("impact", "orders.total", root)


def test_a_refreshed_graph_equals_a_cold_one_after_edits_to_plain_text(root):
    write(root, SHOP)
    before = export(root)
    write(root, {"db/schema.sql": "\nCREATE TABLE orders (id int);\n"})
    assert before != export(root) == cold_export(root)
    (root / "templates/row.html").unlink()
    write(root, {"db/a.sql": "CREATE TABLE orders (total int);\n", "application.yml": "a: [\n"})
    assert export(root) == cold_export(root)


def test_a_snapshot_has_the_resources_and_no_config_value(root, tmp_path):
    write(root, SHOP)
    snapshot = tmp_path / "shop.weft"
    run("snapshot", root, "--out", snapshot)
    assert users("orders.total", "--snapshot", snapshot) == ["revenue"]
    assert users("row.html", "--snapshot", snapshot) == ["page.html", "page"]
    assert data("impact", "mail.retry.limit", "--snapshot", snapshot)["symbol"]["kind"] == "setting"
    assert "sevenfold" not in str(export(root)) + printed(
        "ask", "mail retry limit", "--snapshot", snapshot
    )

"""Tables, settings, templates and triggers: the suites in `resources/`, edits and snapshots.

A suite's block named `expected` lists every call, trigger, rendering and use of a resource.
"""

import random
from pathlib import Path

import pytest

from codeweft.index.index import Index
from codeweft.query.context import skipped_files
from codeweft_model.graph import RESOURCE_KINDS
from codeweft_sitter.resources import resource_endpoints
from languages.suites import FILE, Project
from support import cold_export, commit, data, export, printed, run, write


def applications():
    for suite in sorted((Path(__file__).parent / "resources").glob("*.md")):
        for section in suite.read_text(encoding="utf-8").split("\n## ")[1:]:
            yield Project(f"{suite.stem}: {section.splitlines()[0]}", dict(FILE.findall(section)))


def links(root):
    def read(graph):
        assert not skipped_files(graph)
        edges = [edge for file in graph.file_nodes(text=True) for edge in graph.links_in(file)]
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


def test_other_replies_keep_to_the_code(root):
    commit(root, SHOP)
    assert list(data("stats", root)["languages"]) == ["python"]
    assert "setting" not in printed("skeleton", "app.py", root)
    assert "total int" in printed("read", "orders", root)
    assert data("impact", "app.py:3", root)["symbol"]["kind"] == "variable"
    assert not data("impact", "row.html", root)["possible"]
    write(root, {"application.yml": "mail: 1\n"})
    assert "only comments" not in printed("blast", root)


def test_a_column_is_written_through_its_field_and_lost_with_it(root):
    model = "class Order:\n    __tablename__ = 'orders'\n    total: int\n"
    uses = """\
from models import Order
def reset(order: Order):
    order.total = 0
def show(order: Order):
    return order.total
def report(db):
    db.execute("SELECT total FROM orders")
"""
    commit(root, {"models.py": model, "uses.py": uses})
    assert users("orders.total", "--writes", root) == ["total", "reset"]
    write(root, {"models.py": model.replace("total: int", "pass")})
    broken = data("blast", root)["broken"]
    assert "report" in [user["symbol"]["name"] for each in broken for user in each["users"]]


@pytest.mark.parametrize(
    ("name", "path", "old", "new"),
    [
        ("GORM", "models.go", "column:total", "column:due"),
        ("GORM", "store.go", "Scan(&Summary{})", "Scan(1); db.Find(&Summary{})"),
        ("Drizzle", "schema.ts", "owls = sqliteTable", "owls = text"),
        ("Entity Framework Core", "Blog.cs", "Fixed { get; }", "Fixed { get; set; }"),
        ("Entity Framework Core", "Site.cs", '"entries"', '"articles"'),
        ("Laravel's migrations and Eloquent", "app/Models.php", "getCoverUrl", "getOther"),
        ("Laravel's migrations and Eloquent", "app/Models.php", "Song extends Model", "Song"),
    ],
)
def test_an_edit_to_a_model_moves_its_links(name, path, old, new, root, tmp_path):
    [files] = (each.files for each in applications() if each.name == f"tables: {name}")
    before = set(links(write(root, files)))
    files[path] = files[path].replace(old, new)
    assert before != set(links(write(root, files))) == set(links(write(tmp_path / "twin", files)))


def test_an_edit_to_a_model_retypes_its_users(root):
    models = """\
from django.db import models
class Shelf(models.Model): ...
class Book(models.Model):
    shelf = models.ForeignKey(Shelf, related_name="books")
    def open(self): ...
"""
    views = "from a.models import Shelf\ndef f():\n    Shelf.objects.get().titles.get().open()\n"
    write(root, {"a/models.py": models, "a/views.py": views})
    assert "f calls Book.open" not in set(links(root))
    write(root, {"a/models.py": models.replace('"books"', '"titles"')})
    assert "f calls Book.open" in set(links(root))
    assert export(root) == cold_export(root)


@pytest.mark.parametrize("path", ["a.sql", "a.prisma", "a.html", "compose.yml", "config.toml"])
def test_broken_text_never_raises(path):
    pieces = [
        "(",
        ")",
        ",",
        ";",
        "'",
        '"',
        "*",
        "=",
        ".",
        "{%",
        "%}",
        "{{",
        "|",
        "-",
        ":",
        "[",
        "]",
        "{",
        "}",
        "a",
        "b.c",
        "create",
        "table",
        "alter",
        "add",
        "rename",
        "to",
        "with",
        "as",
        "select",
        "from",
        "join",
        "update",
        "set",
        "insert",
        "into",
        "on",
        "references",
        "environment",
        "model",
        "include",
    ]
    chance = random.Random(1)
    for _ in range(500):
        words = (chance.choice(pieces) + chance.choice(["", " ", " ", "\n"]) for _ in range(12))
        start = chance.choice(["", "create table a ", "alter table a ", "with ", "update "])
        found = resource_endpoints(path, start + "".join(words))
        assert all(each.line > 0 and each.column > 0 for each in found)


def test_a_refreshed_graph_equals_a_cold_one_after_edits_to_plain_text(root):
    write(root, SHOP)
    before = export(root)
    write(root, {"db/schema.sql": "\nCREATE TABLE orders (id int);\n"})
    assert before != export(root) == cold_export(root)
    (root / "templates/row.html").unlink()
    write(root, {"db/a.sql": "CREATE TABLE orders (total int);\n", "application.yml": "a: [\n"})
    assert export(root) == cold_export(root)


def test_only_a_task_that_is_sent_by_name_crosses_repositories(root):
    tasks = """\
from celery import current_app, shared_task
@shared_task(name="{}")
def work(): ...
def start():
    work.delay()
def ask():
    current_app.send_task("b")
"""
    for name in "ab":
        commit(root / name, {"tasks.py": tasks.format(name), **SHOP})
    assert sorted(users("a/tasks.py#work", root)) == ["start"]
    assert sorted(users("b/tasks.py#work", root)) == ["ask", "ask", "start"]
    assert users("a/templates/row.html", root) == ["page.html", "page"]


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

"""Each command, its options, and its exit status."""

import json
import sys

import pytest

from codeweft.cli.group import codeweft
from codeweft.version import VERSION
from support import PAIR, SHOP, asking, at_rest, chain, commit, data, export, printed, run, write

# A command line, the type of its result, and a place that it must cite.
QUERIES = [
    (["tour", "How is the total of a cart worked out?"], "tour", "shop/cart.py"),
    (["entrypoints", "--query", "main"], "entrypoints", "shop/main.py"),
    (["ask", "sales tax"], "lookup", "shop/prices.py:1"),
    (["callees", "Cart.total"], "trace", "add_tax"),
    (["callers", "add_tax"], "trace", "shop/cart.py:6"),
    (["impact", "add_tax"], "trace", "shop/main.py"),
    (["path", "shop/main.py#main", "add_tax"], "trace", "Cart.total"),
    (["details", "Cart"], "details", "total"),
    (["skeleton", "shop/cart.py"], "details", "shop/prices.py"),
    (["map"], "overview", "shop/prices.py"),
]
each_query = pytest.mark.parametrize(
    ("line", "kind", "cited"), QUERIES, ids=[line[0] for line, *_ in QUERIES]
)


@each_query
def test_a_query_answers_as_text_and_as_json(shop, line, kind, cited):
    assert cited in printed(*line, shop)
    reply = data(*line, shop)
    assert (reply["type"], reply["audit"]["index"]) == (kind, "current")
    assert cited.partition(":")[0] in json.dumps(reply)


@each_query
def test_no_refresh_answers_from_the_index_as_it_is(shop, line, kind, cited):
    fresh = data(*line, "--no-code", shop)
    write(shop, dict.fromkeys(SHOP, ""))
    stale = data(*line, "--no-code", "--no-refresh", shop)
    if kind == "lookup":  # it reads the best hit's file
        assert "has changed" in stale["audit"].pop("notes")[0]
    assert stale == fresh | {"audit": fresh["audit"] | {"index": "unchecked"}}


@each_query
def test_every_option_of_a_query_is_taken(shop, line, kind, cited):
    options = []
    for option in codeweft.get_command(None, line[0]).params:
        if option.param_type_name == "option" and option.name not in ("no_refresh", "snapshot"):
            value = getattr(option.type, "choices", ["1000"])[-1]
            options += [option.opts[0]] if option.is_flag else [option.opts[0], value]
    assert json.loads(printed(*line, *options, shop))["type"] == kind


def test_ask_prints_ranked_hits(shop):
    [hit] = data("ask", "--limit", 1, "--", "--add_tax", shop)["hits"]
    place = {"file": "shop/prices.py", "line": 1, "endLine": 3}
    named = {"id": "shop/prices.py#add_tax", "name": "add_tax", "kind": "function"}
    assert hit.items() >= (place | named).items()
    assert hit["score"] > 0


def test_a_query_has_a_budget_by_default(root):
    callers = "".join(f"def caller_number_{n}(): helper()\n" for n in range(500))
    write(root, {"a.py": PAIR + callers})
    assert 4000 < len(printed("skeleton", "a.py", root).encode()) <= 8001
    assert len(printed("skeleton", "--max-bytes", 90000, "a.py", root).encode()) > 8001
    assert len(printed("skeleton", "--max-bytes", 2000, "a.py", root).encode()) <= 2001
    request = json.dumps(asking({"type": "details", "handles": ["a.py"]}))
    assert 4000 < len(printed("inspect", root, stdin=request).encode()) <= 8001


def test_build_counts_files_and_changes(shop):
    assert data("build", shop) == {
        "files": 4,
        "changed": 4,
        "skipped": {},
        "warnings": [],
        "servers": [],
    }
    assert data("build", write(shop, {"a.py": PAIR}))["changed"] == 1
    assert data("build", shop)["changed"] == 0
    assert data("build", "--rebuild", shop)["changed"] == 5


def test_build_names_a_few_skipped_files_and_stats_all(shop):
    done = run("build", write(shop, {f"lib{n}.min.js": "" for n in range(9)}))
    assert "lib0.min.js" in done.stderr
    assert "lib8.min.js" not in done.stderr
    assert "min.js" not in done.stdout
    assert "lib8.min.js" in printed("stats", shop)
    assert run("export", shop).stderr == done.stderr


def test_stats_counts_by_language(shop):
    counted = data("stats", write(shop, {"a.go": "package a\n", "b.hs": ""}))
    assert {name: n["files"] for name, n in counted["languages"].items()} == {"go": 1, "python": 4}
    assert counted["languages"]["python"]["static"] > counted["languages"]["python"]["lsp"] == 0
    assert counted["unsupported"] == {".hs": 1}


def test_stats_counts_the_guesses_that_export_gives(shop):
    write(shop, {"loose.py": "def f(thing):\n    thing.total()\n"})
    guesses = [record for record in export(shop) if record.get("basis") == "guess"]
    assert data("stats", shop)["languages"]["python"]["guess"] == len(guesses) == 1


def test_export_prints_a_header_then_nodes_then_edges(shop):
    header, *records = export(shop, "--json")
    assert (header["record"], header["format"]) == ("header", 1)
    kinds = [record["record"] for record in records]
    assert kinds == ["node"] * kinds.count("node") + ["edge"] * kinds.count("edge")
    assert len(set(kinds)) == 2


def test_dir_defaults_to_the_checkout_above(root):
    assert "shop/cart.py:6" in run("callers", "add_tax", cwd=commit(root, SHOP) / "shop").stdout
    assert not (root / "shop/.codeweft").exists()


def test_a_path_starts_at_the_working_folder(root):
    commit(root, SHOP | {"old/cart.py": ""})
    for handle, found in [("cart.py", "shop/cart.py"), (".", "shop/"), ("../old", "old/")]:
        reply = json.loads(run("skeleton", handle, "--json", cwd=root / "shop").stdout)
        assert reply["items"][0]["symbol"]["id"] == found


def test_an_index_of_part_of_a_checkout_says_so(root):
    commit(root, SHOP)
    assert data("map", root / "shop")["audit"]["notes"] == [f"only shop/ of {root} is indexed"]
    assert "notes" not in data("map", root)["audit"]


@pytest.mark.parametrize("line", [["ask", "zzzz"], ["callers", "add_taks"], ["details", "no/file"]])
def test_finding_nothing_is_an_answer(shop, line):
    assert run(*line, shop).stderr == ""


def test_a_repository_with_no_supported_file_says_what_is_supported(root):
    write(root, {"main.cob": "STOP RUN.\n"})
    assert ".py" in run("build", root).stderr
    assert data("stats", root)["languages"] == {}
    assert len(export(root)) == 1
    for line, *_ in QUERIES:
        step = data(*line, root)["next"]
        assert step["action"] == "outside"
        assert ".py" in step["reason"]


@pytest.mark.parametrize("line", [["build"], ["mcp"], ["check"], ["ask", "tax"]], ids=" ".join)
@pytest.mark.parametrize("name", ["missing", "shop/cart.py"])
def test_what_is_not_a_folder_is_a_failure(shop, line, name):
    done = run(*line, shop / name, status=1)
    assert (done.stdout, str(shop / name) in done.stderr) == ("", True)
    assert not (shop / "missing").exists()


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ([], "Usage"),
        (["caller", "f"], "caller"),
        (["ask"], "QUESTION"),
        (["ask", "how", "is", "tax", "added"], "tax added"),
        (["ask", "--limit", "0", "tax"], "--limit"),
        (["map", "--aspect", "colour"], "layers"),
        (["callers", " "], "handle"),
        (["mcp", "--wait", "0"], "--wait"),
    ],
)
def test_wrong_usage_is_explained(shop, line, named):
    done = run(*line, cwd=shop, status=2)
    assert (done.stdout, named in done.stderr) == ("", True)


@pytest.mark.parametrize("name", codeweft.list_commands(None))
def test_every_command_and_option_has_help(name):
    command = codeweft.get_command(None, name)
    assert command.help.split(". ")[0] in printed("--help"), "a summary must fit on its line"
    assert command.help.split()[0] in printed(name, "-h")
    assert all(p.help or p.hidden for p in command.params if p.param_type_name == "option")


def test_version():
    assert run("--version").stdout == f"codeweft {VERSION}\n"
    assert run("--version", program=(sys.executable, "-m", "codeweft")).stdout.endswith(
        f"{VERSION}\n"
    )


def test_a_plain_query_imports_nothing_slow(root):
    at_rest(write(root, chain(3)))
    report = run("callers", "f1", root, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "click" in imported
    assert not imported & {"pydantic", "mcp", "pygls", "rich", "tree_sitter", "filelock", "anyio"}

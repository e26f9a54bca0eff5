import json
import random
import shutil

import pytest

import codeweft
from support import (
    PAIR,
    SHOP,
    asking,
    at_rest,
    calls,
    cold_export,
    commit,
    data,
    export,
    git,
    indexed,
    printed,
    require,
    run,
    write,
)


def hits(*arguments):
    return [(hit["id"], hit.get("project")) for hit in data("ask", *arguments)["hits"]]


@pytest.fixture
def monorepo(root):
    files = {
        f"services/big/big/part{n}.py": f"def retry_step{n}():\n    'Retry the upload.'\n"
        for n in range(12)
    }
    files["services/big/pyproject.toml"] = ""
    files["web/package.json"] = '{"name": "@shop/web"}'
    files["web/send.js"] = "// Retry, and then give up on the upload.\nexport function send() {}\n"
    files["web/tests/data/package.json"] = '{"name": "fixture"}'
    files["jvm/pom.xml"] = "<project/>"
    files["jvm/Ledger.java"] = "class Ledger {}\n"
    return write(root, files)


def test_a_monorepos_projects_are_listed_and_label_their_hits(monorepo):
    projects = {each["name"]: each["path"] for each in data("map", monorepo)["projects"]}
    assert projects == {"jvm": "jvm", "big": "services/big", "@shop/web": "web"}
    assert hits("Ledger", monorepo)[0] == ("jvm/Ledger.java#Ledger", "jvm")
    assert "[@shop/web]" in printed("ask", "send", monorepo)
    assert "[jvm]" not in printed("ask", "Ledger", monorepo)  # its path says so


def test_a_project_is_chosen_by_its_name_or_its_folder(monorepo):
    for place in ("@shop/web", "web"):
        assert hits("retry upload", "--in", place, monorepo) == [("web/send.js#send", "@shop/web")]
    assert data("grep", "Retry", "--in", "big", monorepo)["files"] == 12


def test_each_project_orders_its_hits_as_it_would_alone(root):
    # Only elsewhere is "cache" a common word, and only here is "token" one.
    files = {f"a/m{n}.py": "# cache\n" for n in range(40)} | {"a/setup.py": "", "b/setup.py": ""}
    files |= {f"b/m{n}.py": "# token\n" for n in range(8)} | {"b/rare.py": "# cache\n"}
    write(root, files)
    among_all = [hit for hit in hits("cache token", "--limit", 5, root) if hit[1] == "b"]
    assert among_all[0][0] == "b/rare.py"
    assert among_all == hits("cache token", "--in", "b", "--limit", len(among_all), root)


def test_one_project_needs_no_label(shop):
    assert hits("add_tax", write(shop, {"pyproject.toml": ""}))[0][1] is None


@pytest.fixture
def outer(root, tmp_path):
    library = commit(tmp_path / "library", {"tools.py": PAIR, ".gitignore": "made.py\n"})
    commit(root, {"app.py": "from library.tools import helper\nhelper()\n"})
    require("sed")  # `git submodule` is a shell script
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", library, "library")
    write(root, {"library/made.py": ""})
    commit(root / "nested", {"inner.py": PAIR})
    return root


def test_following_is_remembered_until_it_is_undone(outer):
    assert "--follow-submodules" in data("stats", outer)["skipped"]["library/"]
    printed("build", "--follow-submodules", outer)
    shutil.rmtree(outer / ".codeweft/cache")
    assert indexed(outer) == {"app.py", "library/tools.py"}
    assert ("app.py", "library/tools.py#helper", "static") in calls(outer)
    printed("build", "--follow-nested-repos", outer)
    assert indexed(outer) == {"app.py", "library/tools.py", "nested/inner.py"}
    printed("build", "--no-follow-submodules", outer)
    assert indexed(outer) == {"app.py", "nested/inner.py"}


def test_a_followed_repository_stays_fresh_and_a_diff_says_what_it_leaves_out(outer):
    printed("build", "--follow-submodules", outer)
    write(at_rest(outer), {"library/deep/new.py": "", "library/.gitignore": ""})
    assert indexed(outer) > {"library/deep/new.py", "library/made.py"}
    assert "changes within library" in printed("diff", outer)


def test_a_damaged_choice_is_named(outer):
    write(outer, {".codeweft/state/follow-1.json": "{"})
    assert "follow-1.json cannot be read" in run("build", outer, status=1).stderr


@pytest.fixture
def folder(root):
    commit(root / "shop", SHOP)
    commit(root / "one", {"main.c": "void go(void);\nint main(void) { go(); }\n"})
    commit(root / "org/two", {"go.c": "void go(void) {}\n", "go.mod": "module two\n"})
    write(root / "org/two", {"a/a.go": 'package a\nimport "two/b"\n', "b/b.go": "package b\n"})
    return write(root, {"loose.py": PAIR})


def test_a_folder_of_repositories_is_the_sum_of_their_graphs(folder):
    def edges(root, prefix=""):
        found = (each for each in export(root) if each["record"] == "edge")
        ours = (each for each in found if not each["to"].startswith("external:"))
        return {(e["kind"], prefix + e["from"], prefix + e["to"], e["line"]) for e in ours}

    whole = {edge for edge in edges(folder) if not edge[1].startswith("loose.py")}
    assert all((folder / name / ".codeweft/cache").is_dir() for name in ("shop", "org/two"))
    assert whole == set().union(*(edges(folder / n, f"{n}/") for n in ("shop", "one", "org/two")))
    assert ("imports", "org/two/a/a.go", "org/two/b/", 2) in whole
    assert ("loose.py#caller", "loose.py#helper", "static") in calls(folder)


def test_every_request_answers_across_them(folder):
    assert hits("add_tax", folder)[0] == ("shop/shop/prices.py#add_tax", "shop")
    assert "shop/shop/cart.py:6" in printed("callers", "add_tax", folder)
    assert "amount * 1.2" in printed("read", "add_tax", folder)
    assert data("grep", r"void go\(", folder)["files"] == 2
    assert data("stats", folder)["skipped"] == {}
    assert "one repository at a time" in run("diff", folder, status=2).stderr
    arguments = json.dumps(asking({"type": "changes"}, root="shop"))
    assert "nothing differs" in printed("inspect", folder, stdin=arguments)


def test_they_stay_fresh_as_files_and_repositories_come_and_go(folder):
    chance = random.Random(1)
    edits = [
        lambda: write(folder, {"shop/shop/prices.py": "def add_levy(): ...\n"}),
        lambda: write(folder, {"shop/shop/prices.py": SHOP["shop/prices.py"]}),
        lambda: write(folder, {"org/two/b/b.go": f"package b\nfunc F{chance.randrange(9)}() {{}}"}),
        lambda: shutil.rmtree(folder / "shop/.codeweft", ignore_errors=True),
        lambda: commit(folder / f"new{chance.random()}", {"a.py": PAIR}),
        lambda: shutil.rmtree(folder / "one", ignore_errors=True),
    ]
    repository = codeweft.open(folder)
    repository.build()
    for edit in [*edits, *chance.sample(edits, 3)]:
        edit()
        repository.build()
        assert export(folder, "--no-refresh") == cold_export(folder)
    assert data("check", folder)["current"]
    write(folder, {"shop/extra.py": ""})
    assert "shop/extra.py" in run("check", folder, status=1).stdout


def test_one_broken_repository_does_not_stop_the_others(folder):
    write(folder, {"one/.codeweft/config.toml": "exclude = ["})
    assert "is not valid" in data("stats", folder)["skipped"]["one/"]
    assert "shop/shop/cart.py" in indexed(folder)


def test_following_makes_them_one_graph(folder):
    printed("build", folder)
    printed("build", "--follow-nested-repos", folder)
    assert ("one/main.c#main", "org/two/go.c#go", "static") in calls(folder)
    printed("build", "--no-follow-nested-repos", folder)
    assert ("one/main.c#main", "org/two/go.c#go", "static") not in calls(folder)


def test_the_map_divides_each_project_into_its_parts(root):
    names = ("package.json", "src/a/one.js", "src/b/two.js")
    write(root, {f"packages/{project}/{name}": "{}" for project in "xyz" for name in names})
    parts = {part["path"] for part in data("map", root)["layers"]}
    assert parts == {f"packages/{project}/src/{part}/" for project in "xyz" for part in "ab"}

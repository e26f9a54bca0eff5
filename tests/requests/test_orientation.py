"""What `overview` and `entrypoints` put first in an application."""

import codeweft
from support import printed, write


def test_a_crowded_folder_gives_up_its_largest_files(root):
    files = {f"app/part{n}.py": "x = 1\n" * n for n in range(1, 61)} | {"tools/a.py": ""}
    layers = codeweft.open(write(root, files)).overview("layers").result.layers
    parts = {part.path: part.files for part in layers}
    assert parts == {"tools/": 1, "app/": 34} | {f"app/part{n}.py": 1 for n in range(35, 61)}


def test_the_program_that_runs_the_most_comes_first_and_a_lone_script_last(root):
    files = {
        "a.sh": "#!/bin/sh\nsay() { :; }\n",
        "b.c": "int main(void) { return 0; }",
        "work.h": "int work(void);",
        "work.c": '#include "work.h"\nint work(void) { return 0; }',
        "z.c": '#include "work.h"\nint main(void) { return work(); }',
    }
    entries = codeweft.open(write(root, files)).entrypoints().result.entries
    assert [entry.symbol.file for entry in entries] == ["z.c", "b.c", "work.c", "a.sh"]


def test_statements_at_the_top_of_a_swift_file_make_a_program(root):
    files = {"main.swift": "start()\n", "Start.swift": "func start() {}\n"}
    [entry] = codeweft.open(write(root, files)).entrypoints().result.entries
    assert (entry.symbol.file, entry.why) == ("main.swift", "script")


def test_a_module_of_tests_is_no_public_api(root):
    files = {"src/lib.rs": "pub fn brew() {}\n#[cfg(test)]\nmod tests {}\n"}
    api = codeweft.open(write(root, files)).overview("publicApi").result.public_api
    assert [symbol.name for symbol in api] == ["brew"]


def application():
    routes = "".join(f'@app.get("/orders/{n}")\ndef show_{n}():\n    load()\n' for n in range(20))
    files = {f"web/src/part{n % 6}/view{n}.js": "export function v() {}\n" for n in range(60)}
    return files | {
        "web/package.json": '{"name": "web"}',
        "api/pyproject.toml": '[project]\nname = "api"\n',
        "api/db/rows.py": "def load(): ...\n",
        "api/http/orders.py": "from flask import Flask\nfrom db.rows import load\n"
        f"app = Flask(__name__)\n{routes}",
        "tool/go.mod": "module tool\n",
        "tool/main.go": "package main\nfunc main() {}\n",
    }


def test_an_application_leads_with_programs_routes_and_each_projects_parts(root):
    found = codeweft.open(write(root, application())).overview().result
    assert [each.id for each in found.programs] == ["tool/main.go#main"]
    assert sum(each.routes for each in found.routes if each.prefix.startswith("/orders")) == 20
    assert {"api/db/", "api/http/"} <= {part.path for part in found.layers}
    assert not found.public_api


def test_a_main_comes_before_any_number_of_routes(root):
    entries = codeweft.open(write(root, application())).entrypoints().result.entries
    assert entries[0].symbol.id == "tool/main.go#main"


def test_many_sibling_folders_are_not_all_listed(root):
    write(root, {f"packages/p{n}/main.py": "def f(): ...\n" for n in range(60)})
    layers = codeweft.open(root).overview().result.layers
    assert (len(layers), sum(part.files for part in layers)) == (28, 60)


def test_what_calls_a_callback_does_not_depend_on_it(root):
    files = {
        "core/run.py": "def run(step): step()\n",
        "app/main.py": "from core.run import run\ndef step(): ...\nrun(step)\n",
        "tests_e2e/pages.py": "def open_page(): ...\n",
    }
    layers = codeweft.open(write(root, files)).overview("layers").result.layers
    assert [(part.layer, len(part.imports)) for part in layers] == [(1, 1), (0, 0)]


def test_a_long_folder_that_many_parts_share_is_spelled_once(root):
    deep = "server/src/main/org/shop/"
    files = {f"{deep}{name}/code.py": "def run(): ...\n" for name in "abcde"}
    text = printed("map", write(root, files | {"web/page.js": "function show() {}\n"}))
    layers = text.partition("layers")[2].partition("public API")[0]
    assert layers.count(deep) == 1
    assert "0 …/a/" in layers

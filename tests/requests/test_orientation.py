"""What `overview` and `entrypoints` put first in an application."""

import codeweft
from support import write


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

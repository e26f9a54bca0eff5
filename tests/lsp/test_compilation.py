"""What clangd is shown of a compilation database, without trust."""

import json

import pytest

from codeweft_lsp.servers.setup_context import Scope, Source
from codeweft_lsp.servers.setups.compilation import entries
from support import write


def flags(root, files):
    sources = {"a.c": Source("c")}
    scope = Scope(write(root, files).resolve(), sources, root, False, root, None, {})
    return [entry["arguments"][1:-2] for entry in entries(scope, scope.root)]


def database(root, **entry):
    listed = [{"directory": str(root), "file": "a.c", **entry}]
    return {"build/compile_commands.json": json.dumps(listed)}


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (
            "-I inc -Isrc -std=c11 -fno-rtti -o a.o -c a.c",
            ["-I", "inc", "-Isrc", "-std=c11", "-fno-rtti"],
        ),
        (r'''-DA=\"b\" "-Ione two"''', ['-DA="b"', "-Ione two"]),
        ("-fmodules -fmodules-cache-path=here -Xclang -load -Xclang x.so --config=x", []),
        ("-Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h", ["-include", "a.h"]),
        ("@flags.rsp", ["-DFROM_FILE"]),
    ],
)
def test_only_flags_about_reading_are_kept(root, given, kept):
    files = {"flags.rsp": "-DFROM_FILE -fmodules -I @more.rsp"}
    assert flags(root, files | database(root, command=f"cc {given}")) == [kept]


def test_a_file_of_flags_is_for_every_source(root):
    assert flags(root, {"compile_flags.txt": "-I\r\none two\r\n-fmodules\r\n"}) == [
        ["-I", "one two"]
    ]


@pytest.mark.parametrize("text", ["[{", "7", '[1, {"directory": "", "file": 2}]'])
def test_a_broken_database_is_none(root, text):
    assert flags(root, {"compile_commands.json": text}) == []


def test_so_is_one_from_another_checkout(root, tmp_path):
    assert flags(root, database(tmp_path / "elsewhere", arguments=["cc", "-DA"])) == []


@pytest.mark.parametrize(("folder", "file"), [(".", "../a.c"), ("..", "a.c"), (".", "a.c")])
def test_a_relative_folder_starts_at_the_database_or_its_project(root, folder, file):
    listed = database(folder, file=file, arguments=["cc", "-DA"])
    assert flags(root, {"a.c": "", **listed}) == [["-DA"]]

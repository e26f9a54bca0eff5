"""The type errors that real language servers blame on a change."""

import pytest

import codeweft
from codeweft.index.index import Index
from codeweft.index.lsp.type_errors import TypeChecker, Versions
from real_servers import program_of, servers_for
from support import commit, write

# For each language: its manifest, a callee with @ for its result, the result before and after, and
# a user with an old error on line 2 and a use of the result on line 3.
PYTHON = "from lib import get\nold: int = ''\nnew: str = get()\n"
TYPESCRIPT = 'import { get } from "./lib";\nconst old: number = "";\nconst now: string = get();\n'
RUST = "use crate::a::get;\nfn old() -> u8 { true }\nfn new() -> bool { get() }\n"
PROJECTS = {
    "python": (
        {"lib.py": "def get() -> @: raise OSError\n", "use.py": PYTHON},
        ("str", "int"),
    ),
    "typescript": (
        {
            "tsconfig.json": "{}",
            "lib.ts": "export declare function get(): @;\n",
            "use.ts": TYPESCRIPT,
        },
        ("string", "number"),
    ),
    "go": (
        {
            "go.mod": "module m\n\ngo 1.21\n",
            "lib.go": "package m\nfunc get() (x @) { return }\n",
            "use.go": 'package m\nvar Old int = ""\nvar New string = get()\n',
        },
        ("string", "int"),
    ),
    "rust": (
        {
            "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
            "src/lib.rs": "mod a;\nmod user;\n",
            "src/a.rs": "pub fn get() -> @ { loop {} }\n",
            "src/user.rs": RUST,
        },
        ("bool", "u8"),
    ),
    "c": (
        {
            "lib.h": "struct a { int x; };\nstruct b { int x; };\nstruct @ get(void);\n",
            "use.c": '#include "lib.h"\nint old(void) { return no; }\n'
            "struct a f(void) { return get(); }\n",
        },
        ("a", "b"),
    ),
    "java": (
        {
            "Lib.java": "class Lib { static @ get() { return null; } }\n",
            "Use.java": 'class Use {\n  int old = "";\n  String now = Lib.get();\n}\n',
        },
        ("String", "Integer"),
    ),
}


@servers_for(*PROJECTS, only_safe=True)
def test_only_the_new_error_is_broken(server, root):
    program = program_of(server, root)
    language = next(each for each in PROJECTS if each in server.languages)
    files, (before, after) = PROJECTS[language]
    commit(root, {path: text.replace("@", before) for path, text in files.items()})
    write(root, {path: text.replace("@", after) for path, text in files.items()})
    command = [str(program.executable), *program.arguments]
    reply = codeweft.open(root).changes(diagnostics=True, servers={language: command})
    [broken] = reply.result.broken
    assert [(site.file, site.line) for site in broken.users[0].sites] == [([*files][-1], 3)]
    assert broken.why.startswith(f"{server.name}: ")


def test_without_a_server_the_audit_says_that_types_are_unchecked(root):
    write(commit(root, {"a.py": "x = 1\n"}), {"a.py": "x = 2\n"})
    reply = codeweft.open(root).changes(diagnostics=True, servers={"python": "no-such-server"})
    assert any("unchecked" in note for note in reply.audit.notes)


@pytest.mark.parametrize(("seconds", "warning"), [(1e-6, "time ran out"), (600, "")])
@servers_for("go")
def test_a_kept_server_says_if_time_ran_out_and_serves_again(server, root, seconds, warning):
    program_of(server, root)
    index = Index(write(root, {"go.mod": "module m\n", "a.go": "package m\n"}))
    checker, files = TypeChecker(root, {}, seconds), index.read(lambda graph: graph.files())
    try:
        for name in "AB":
            versions = Versions("a.go", "go", "package m\n", f'package m\nvar {name} int = ""\n')
            errors, warnings = checker.check([versions], files)
            assert ([each.line for each in errors], warning in "".join(warnings)) == (
                [] if warning else [2],
                True,
            )
    finally:
        checker.rest()

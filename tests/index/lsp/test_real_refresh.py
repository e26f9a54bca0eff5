"""After seeded edits to types, real servers give the graph that a rebuild would."""

import random
import shutil

import codeweft
from real_servers import program_of, servers_for
from support import calls, export, write

# Each `@` is one of two types. Syntax alone does not carry all of them to `main`.
PYTHON = {
    "kinds.py": "class A:\n    def go(self): ...\nclass B:\n    def go(self): ...\n",
    "shapes.py": """\
from typing import TypedDict
from kinds import A, B
class Parts(TypedDict):
    one: @
Table = dict[str, list[@]]
""",
    "make.py": """\
from kinds import A, B
from shapes import Parts, Table
def parts() -> Parts: ...
def table() -> Table: ...
def pair() -> tuple[int, @]: ...
""",
    "use.py": """\
from make import pair, parts, table
def main():
    parts()["one"].go()
    next(iter(table().values())).pop().go()
    pair()[1].go()
""",
}
TYPESCRIPT = {
    "tsconfig.json": "{}",
    "kinds.ts": "export class A { go() {} }\nexport class B { go() {} }\n",
    "shapes.ts": """\
import { A, B } from "./kinds";
export interface Parts { one: @ }
export type Chosen<T> = T extends string ? @ : never;
""",
    "globals.d.ts": 'interface Shared { held: import("./kinds").@ }\n',
    "make.ts": """\
import { Chosen, Parts } from "./shapes";
export declare function part<K extends keyof Parts>(key: K): Parts[K];
export declare function choose<T>(value: T): Chosen<T>;
export declare function shared<K extends keyof Shared>(key: K): Shared[K];
""",
    "use.ts": """\
import { choose, part, shared } from "./make";
export function main() {
  part("one").go();
  choose("a").go();
  shared("held").go();
}
""",
}
PROJECTS = {"python": PYTHON, "typescript": TYPESCRIPT}


def filled(files, types):
    left = iter(types)
    return {
        path: "".join(next(left) if letter == "@" else letter for letter in text)
        for path, text in files.items()
    }


@servers_for(*PROJECTS, only_safe=True)
def test_a_refresh_equals_a_rebuild(root, tmp_path, server):
    language = server.languages[0]
    files, chosen = PROJECTS[language], {language: [str(program_of(server, root).executable)]}
    types = ["A"] * 3
    repository = codeweft.open(write(root, filled(files, types)))
    repository.build(servers=chosen)
    for slot in random.Random(server.name).sample(range(3), 2):
        before = filled(files, types)
        types[slot] = "B"
        write(root, dict(filled(files, types).items() - before.items()))
        assert repository.build(servers=chosen).warnings == []
        cold = tmp_path / f"cold{slot}"
        shutil.copytree(root, cold, ignore=shutil.ignore_patterns(".codeweft"))
        codeweft.open(cold).build(servers=chosen)
        assert export(root) == export(cold)
    assert any(to.endswith("B.go") and basis == "lsp" for _, to, basis in calls(root))

"""`unused`, `cycles` and `rename`."""

import subprocess

import pytest

import codeweft
from support import commit, printed, run, write


def unused(root, files):
    return [
        each.label for each in codeweft.open(write(root, files)).overview("unused").result.unused
    ]


def test_unused_follows_chains_and_spares_what_text_or_a_framework_reaches(root):
    code = """\
import lib
def kept(): _helper()
def _helper(): ...
def _first(): _second()
def _second(): _first()
def _in_template(): ...
def _by_guess(): ...
def call(thing): thing._by_guess()
@lib.register
def _registered(): ...
class _Hook(lib.Base):
    def _run(self): ...
class _Gone:
    def _inner(self): ...
"""
    files = {"m.py": code, "page.html": "{{ _in_template }}"}
    assert unused(root, files) == ["_first", "_second", "_Gone"]


def test_in_an_application_public_is_not_enough(root):
    routes = "".join(f'@app.get("/{n}")\ndef show_{n}(): used()\n' for n in "abc")
    files = {
        "app.py": "from flask import Flask\nfrom rows import used\n"
        f"app = Flask(__name__)\n{routes}",
        "rows.py": "def used(): ...\ndef old_report(): ...\n",
        "plugin.py": "def loaded_by_path(): ...\n",
        "menu.js": "start({ on_open() {} });\n",
    }
    assert unused(root, files) == ["old_report"]


def cycles(root, files):
    found = codeweft.open(write(root, files)).overview("cycles").result.cycles
    return [[f"{each.file}:{each.line}" for each in cycle.imports] for cycle in found]


def test_each_import_of_a_cycle_is_cited(root):
    files = {
        f"{a}.py": f"\nfrom {b} import {b}\ndef {a}(): {b}()\n" for a, b in ("ab", "bc", "ca", "da")
    }
    assert cycles(root, files) == [["a.py:2", "b.py:2", "c.py:2"]]
    assert "b.py:2 imports c.py" in printed("cycles", root)


def test_an_import_for_types_makes_no_cycle(root):
    files = {
        "a.py": "import typing\nif typing.TYPE_CHECKING:\n    from b import B, C\n"
        "def a(x: 'B'): ...\n",
        "b.py": "from a import a\nclass B: ...\nclass C: ...\na(1)\n",
        "x.ts": 'import {\n  Y,\n} from "./y";\nexport function x(y: Y) {}\n',
        "y.ts": 'import { x } from "./x";\nexport class Y { run() { x(this); } }\n',
    }
    assert cycles(root, files) == []


def renamed(root, files, *arguments):
    patch = codeweft.open(commit(root, files)).rename(*arguments).result.patch
    data = patch.encode("utf-8", "surrogateescape")
    subprocess.run(["git", "apply"], input=data, cwd=root, check=True)
    return {path: (root / path).read_bytes() for path in files}


def test_a_method_is_renamed_with_its_overrides_but_not_its_namesakes(root):
    code = """\
class Base:
    def {0}(self): ...
class Child(Base):
    def {0}(self): super().{0}(); Other().save()
class Other:
    def save(self): ...
Child().{0}()
"""
    assert renamed(root, {"m.py": code.format("save")}, "Child.save", "store") == {
        "m.py": code.format("store").encode()
    }


def test_a_patch_keeps_encodings_line_ends_and_aliases(root):
    files = {
        "a.py": "\ufeffdef {}(): ...\r\n".encode(),
        "my file.py": "from a import {} as sum_\nx = 'café crème été'; sum_()".encode("latin-1"),
        "c.py": "import a\nx = 'é'; a.{}()".encode(),
    }

    def named(name):
        return {path: data.replace(b"{}", name) for path, data in files.items()}

    assert renamed(root, named(b"total"), "total", "amount") == named(b"amount")


def test_a_shorthand_keeps_its_key_and_overloads_follow(root):
    code = """\
function {0}(a: string): void;
function {0}(a: number): void;
function {0}(a: any) {{}}
export const all = {{ {1} }};
"""
    after = renamed(root, {"m.ts": code.format("show", "show")}, "show", "print")
    assert after["m.ts"].decode() == code.format("print", "show: print")


GO = {
    "go.mod": "module m\n",
    "a/a.go": "package a\nfunc Load() {}\n",
    "a/b.go": "package a\nfunc Store() {}\n",
    "main.go": 'package main\nimport "m/a"\nfunc main() { size := 1; a.Load(); run(); _ = size }\n'
    "func run() {}\n",
}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Load", "2fast", "valid name"),
        ("Load", "range", "keyword"),
        ("Load", "Store", "already declared at a/b.go:2"),
        ("Load", "load", "would be private"),
        ("run", "size", "already means something at main.go:3"),
    ],
)
def test_a_name_that_is_invalid_or_would_clash_is_refused(root, old, new, cause):
    with pytest.raises(codeweft.CodeweftError, match=cause):
        codeweft.open(write(root, GO)).rename(old, new)


def test_the_command_prints_only_the_patch_and_lists_the_unproven_apart(root):
    write(root, {"m.py": "def tax_rate(): ...\n", "page.html": "{{ tax_rate }}\n"})
    done = run("rename", "tax_rate", "vat_rate", root)
    assert done.stdout.splitlines()[-2:] == ["-def tax_rate(): ...", "+def vat_rate(): ..."]
    assert "page.html:1" in done.stderr
    assert (root / "m.py").read_text() == "def tax_rate(): ...\n"


@pytest.mark.parametrize(
    ("handle", "code"),
    [
        ("Clock.old", "interface Clock { @(): 1 }\nclass A implements Clock { @ = () => 1; }\n"),
        ("m.ts:1", "export interface @ {}\nexport const @ = 1;\nuse(@);\n"),
        ("A.old", "class A {\n  constructor(public @: number) {\n    use(@, this.@);\n  }\n}\n"),
    ],
    ids=["a field that implements a method", "merged declarations", "a parameter property"],
)
def test_declarations_that_share_a_name_keep_sharing_it(root, handle, code):
    after = renamed(root, {"m.ts": code.replace("@", "old")}, handle, "fresh")
    assert after["m.ts"].decode() == code.replace("@", "fresh")


def test_what_a_library_is_handed_is_not_unused(root):
    files = {
        "main.tsx": """\
import { createSlice } from "@reduxjs/toolkit";
import { memo, start, loaded } from "lib";
const Row = memo(function Row() { draw(); });
function draw() {}
function forgotten() {}
const options = { tune() {} };
createSlice({ extraReducers: (builder) => { builder.addCase(loaded.done, () => {}); } });
start(Row, options, function guard() {});
""",
        "lib.d.ts": 'declare module "lib" { export function start(): void; }\nstart();',
        "pages/about.tsx": 'import About from "../about";\nexport default About;\n',
        "about.tsx": "export default function About() { title(); }\nfunction title() {}\n",
        "Reply.java": "import lombok.Data;\n@Data class Reply { private String shortTitle; }\n"
        "class Main { public static void main(String[] a) { new Reply(); } }\n",
        "app.py": "from flask import Flask\napp = Flask(__name__)\n"
        + "".join(f'@app.get("/{n}")\ndef show_{n}(): ...\n' for n in "abc"),
    }
    assert unused(root, files) == ["forgotten"]


def test_unused_spares_a_bare_mention_a_convention_and_what_a_literal_holds(root):
    files = {
        "hooks.sh": "_on_prompt() { :; }\nhooks+=(_on_prompt)\n",
        "Boot.cs": "class Boot { static void Main() {} void ConfigureServices() {} int A { get; }}",
        "app.rb": "module Hook\n  def self.on_send; end\nend\nLib.register(Hook)\n",
        "pages.js": "const pages = [{ loadPage: () => 1 }];\nstart(pages);\n",
        "src/main.rs": "fn main() {}\n#[no_mangle]\nfn for_c() {}\n#[inline]\nfn for_none() {}\n",
    }
    assert unused(root, files) == ["for_none"]


@pytest.mark.parametrize(
    ("files", "handle"),
    [
        (
            {"m.tsx": "const # = (p: {}) => <i />;\nconst a = <#>\n<# />\n<#></#>\n</#>;\n"},
            "Old",
        ),
        ({"m.jsx": 'const # = 1;\nconst a = <p>{#}<input Old="x" /></p>;\n'}, "Old"),
        (
            {
                "p/Cart.java": "package p;\npublic class Cart { public enum # { ONE } }\n",
                "q/Use.java": "package q;\nimport static p.Cart.#.ONE;\nclass Use {}\n",
            },
            "Cart.Old",
        ),
    ],
)
def test_a_name_with_no_edge_of_its_own_is_renamed_too(root, files, handle):
    def named(name):
        return {path: text.replace("#", name) for path, text in files.items()}

    after = renamed(root, named("Old"), handle, "Fresh")
    assert after == {path: text.encode() for path, text in named("Fresh").items()}


def test_a_shorthand_does_not_tie_a_variable_to_a_field(root):
    code = "const {} = 3;\ninterface Page {{ limit: number }}\nconst page: Page = {{ {} }};\n"
    after = renamed(root, {"m.ts": code.format("limit", "limit")}, "m.ts#limit", "most")
    assert after == {"m.ts": code.format("most", "limit: most").encode()}


def test_a_name_that_is_left_in_a_patched_file_is_listed(root):
    code = "package x\ntype Base struct{}\ntype Job struct{ Base }\nvar job = Job{Base: Base{}}\n"
    result = codeweft.open(write(root, {"x.go": code})).rename("x.go#Base", "Core").result
    assert [site.line for site in result.possible] == [4]

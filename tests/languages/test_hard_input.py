"""Code and manifests that must neither raise nor take long."""

import pytest

from codeweft.index.index import Index
from codeweft.query.context import skipped_files
from codeweft_sitter.extract import extract
from codeweft_sitter.language import source_language
from languages.suites import observed
from support import write


def steps(template, count=40):
    return "".join(template.format(this=n + 1, last=n) for n in range(count))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.py",
            "class A:\n    def go(self): ...\ndef f():\n    x = A()\n"
            + steps("    x = (x, x)\n")
            + "    x.count(1)\n    A().go()",
        ),
        (
            "a.ts",
            "class A<T> { go() {} }\ntype T0 = string\n"
            + steps("type T{this} = A<[T{last}, T{last}]>\n")
            + "let x: T40\nx.go()",
        ),
        (
            "a.ts",
            "declare class A<T> { go(): A<[T, T]> }\nnew A<string>()" + steps("\n.go()"),
        ),
        (
            "a.ts",
            "class A<T> { go() {} }\nclass C0<T> extends A<T> {}\n"
            + steps("class C{this}<T> extends C{last}<[T, T]> {{}}\n", 30)
            + "declare const x: C30<string>\nx.go()",
        ),
    ],
    ids=["values", "aliases", "calls", "bases"],
)
def test_a_type_that_doubles_at_each_step_keeps_its_methods(root, path, text):
    found = observed(write(root, {path: text}))
    assert "calls A.go" in found[path, text.count("\n") + 1]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def f():\n" + "    x = g(x)\n" * 10_000),
        ("a.js", "// a" + "*" * 300_000 + "\nfunction f() { g() }\n"),
    ],
    ids=["a name bound again and again", "a long rule in a comment"],
)
def test_what_is_repeated_is_not_read_again_for_each_repeat(root, path, text):
    assert observed(write(root, {path: text}))[path, 2] == {"unknown g"}


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("package.json", r'{"name": "\ud800"}', "half of a Unicode character"),
        ("pyproject.toml", "a = " + "[" * 9_000 + "]" * 9_000, "nested too deeply"),
    ],
    ids=["a broken escape", "deep arrays"],
)
def test_a_manifest_that_cannot_be_kept_is_skipped_with_the_cause(root, path, text, cause):
    assert cause in Index(write(root, {path: text})).read(skipped_files)[path]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rb", "class A\n  def one\n    TYPING\n  end\n\n  def two\n  end\nend\n"),
        ("a.cs", "class A {\n  void one() {\n    TYPING\n  }\n  void two() {}\n}\n"),
        ("a.php", "<?php\nclass A {\n  function one() {\n    TYPING\n  }\n  function two() {}\n}"),
        ("a.ex", "defmodule A do\n  def one do\n    TYPING\n  end\n  def two, do: 2\nend\n"),
        ("a.py", "class A:\n  def one():\n    TYPING\n    pass\n  def two(): ...\n"),
    ],
    ids=["ruby", "csharp", "php", "elixir", "python"],
)
@pytest.mark.parametrize("line", ["send(wrap(é, [", "parcel.", "total ="])
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_a_half_typed_line_keeps_the_declarations_around_it(path, text, line, ending):
    def declared(typed):
        facts = extract(path, text.replace("TYPING", typed).replace("\n", ending), language)
        return [(each.qualified, each.line) for each in facts.symbols[1:]]

    language = source_language(path)
    assert [name for name, _ in declared("")] == ["A", "A.one", "A.two"]
    assert declared(line) == declared("")


def test_a_line_that_is_set_aside_still_counts_as_an_error():
    text = "def one\n  send(\nend\n\ndef two\nend\n"
    assert extract("a.rb", text, source_language("a.rb")).has_errors


def test_a_manifest_may_write_its_paths_with_backslashes(root):
    files = {
        "tsconfig.base.json": r'{"compilerOptions": {"paths": {"@/*": [".\\web\\lib\\*"]}}}',
        "web/tsconfig.json": r'{"extends": "..\\tsconfig.base.json"}',
        "web/lib/cart.ts": "export function total() {}",
        "web/main.ts": "import { total } from '@/cart'\ntotal()",
        "pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['app\\code']",
        "app/code/cart.py": "def total(): ...",
        "main.py": "from cart import total\ntotal()",
    }
    found = observed(write(root, files))
    assert found["web/main.ts", 2] == {"calls web/lib/cart.ts#total"}
    assert found["main.py", 2] == {"calls app/code/cart.py#total"}


@pytest.mark.parametrize("path", ["a.jsx", "a.tsx"])
def test_a_bare_ampersand_in_jsx_is_no_error(path):
    text = 'const a = <a href="?a=1&b_c=2&d=3">Q&A, salt & pepper &amp; {x & y}</a>;'
    assert not extract(path, text, source_language(path)).has_errors

"""The arguments, strings, literals and parameters that extraction records."""

import pytest

from codeweft_model import terms as tm
from codeweft_sitter.extract import extract
from codeweft_sitter.language import source_language
from codeweft_sitter.resolve.core.source_file import SourceFile


def extracted(path, text):
    language = source_language(path, text)
    return SourceFile(path, extract(path, text, language), language)


def shown(file, index):
    def each(labels, values):
        labels = labels or [""] * len(values)
        pairs = zip(labels, values, strict=True)
        return ", ".join(f"{k}={shown(file, v)}" if k else shown(file, v) for k, v in pairs)

    match term := file.terms.table[index]:
        case tm.Text(text):
            return repr(text)
        case tm.Named(ref):
            return file.facts.expressions[ref].name
        case tm.Parameter(function, position):
            return file.terms.functions[function].formals[position].name
        case tm.Joined(parts):
            return "+".join(shown(file, part) for part in parts)
        case tm.Attribute(of, name):
            return f"{shown(file, of)}.{name}"
        case tm.Collection(values, keys):
            return f"[{each([shown(file, key) for key in keys], values)}]"
        case tm.Call():
            return f"{shown(file, term.callee)}({each(term.labels, term.arguments)})"
    return type(term).__name__


@pytest.mark.parametrize(
    ("path", "text", "call"),
    [
        ("a.py", "def f(a):\n g(f'v_{a}', *a, x={'k': f}, **a)", "g('v_'+a, *=a, x=['k'=f], **=a)"),
        ("a.py", "def f(a):\n b = '/x/%s' % a\n g(b, '{}/y'.format(a))", "g('/x/'+a, a+'/y')"),
        ("a.py", "@app.get(P + '/x')\ndef f(): ...", "app.get(P+'/x')"),
        ("a.ts", "function f(a) { g(`${P}/${a}`, {m: 'A', a}) }", "g(P+'/'+a, ['m'='A', 'a'=a])"),
        ("a.tsx", "const f = (r) => <A b={f} c='x' {...r} />", "A(b=f, c='x', **=r)"),
        (
            "a.go",
            'package a\nfunc f(a string) { g(fmt.Sprintf("/%s", a), T{A: f}, r...) }',
            "g('/'+a, T(A=f), *=r)",
        ),
        ("A.java", '@M(value = "/a" + B, m = {"x"}) class A {}', "M(value='/a'+B, m=['x'])"),
        ("a.kt", 'fun f(a: Int) { g("a/${a}", b = "c") { x } }', "g('a/'+a, b='c', {}=Closure)"),
        ("a.cs", 'class A { void f(int a) { g($"a/{a}", b: 1); } }', "g('a/'+a, b=Scalar)"),
        ("a.php", '<?php function f($a) { g("a/$a", b: ["k" => "v"]); }', "g('a/'+a, b=['k'='v'])"),
        ("a.rb", 'def f(a)\n g "a/#{a}", to: :b do x end\nend', "g('a/'+a, to='b', {}=Untracked)"),
        ("a.rs", 'fn f(a: i32) { g(T { a, b: "c" }); }', "g(T(a=a, b='c'))"),
    ],
)
def test_a_call_has_its_arguments(path, text, call):
    file = extracted(path, text)
    table = file.terms.table
    assert call in [shown(file, at) for at, term in enumerate(table) if type(term) is tm.Call]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "def f(a, /, b=1, *c, d, **e): ...",
            "a positional, b either?, c rest?, d keyword, e keywords?",
        ),
        ("a.py", "def f(a, *, b): ...", "a either, b keyword"),
        ("a.ts", "function f(a, b?: B, ...c) {}", "a positional, b positional?, c rest?"),
        ("a.rb", "def f(a, b:, **c)\nend", "a positional, b keyword, c keywords?"),
    ],
)
def test_a_function_has_its_parameters(path, text, expected):
    [function] = extracted(path, text).terms.functions
    found = (f"{each.name} {each.kind}{'?' * each.is_optional}" for each in function.formals)
    assert ", ".join(found) == expected

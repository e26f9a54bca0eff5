import pytest

import codeweft
from codeweft.render.reply import as_text
from support import commit, write

LIBRARY = {"lib.py": "def f(): ...\n"}
TEST = "from lib import f\n\nclass TestF:\n    def test_a(self):\n        f()\n"
GO = {
    "go.mod": "module m\n",
    "p/p.go": "package p\n\nfunc f() {}\n",
    "p/p_test.go": "package p\n\nfunc TestA() { f() }\nfunc TestB() { f() }\nfunc TestC() {}\n",
}
JAVA = {
    "src/main/java/Lib.java": "class Lib { static void f() {} }\n",
    "src/test/java/LibTest.java": "class LibTest { @Test void runs() { Lib.f(); } }\n",
}
RUST = {
    "Cargo.toml": '[package]\nname = "m"\n',
    "src/lib.rs": "fn f() {}\n#[test]\nfn runs() { f(); }\n",
}
WEB = {
    "web/f.js": "export function f() {}\n",
    "web/a b.test.js": "import { f } from './f.js';\ntest('it runs', () => f());\n",
}


def impact(root, handle="f"):
    return codeweft.open(root).trace(handle, direction="impact")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (LIBRARY | {"test_x.py": TEST}, []),
        (LIBRARY | {"test_x.py": TEST, "pyproject.toml": "[project]\n"}, []),
        (LIBRARY | {"test_x.py": TEST, "tox.ini": "[pytest]"}, ["pytest test_x.py::TestF::test_a"]),
        (
            LIBRARY | {"test_x.py": TEST + "def helper():\n    f()\n", "pytest.ini": ""},
            ["pytest test_x.py"],
        ),
        (
            LIBRARY | {"tests/conftest.py": "import lib\ndef it():\n  lib.f()\n", "pytest.ini": ""},
            ["pytest tests/"],
        ),
        (LIBRARY | {f"test_{n}.py": TEST for n in range(20)} | {"pytest.ini": ""}, ["pytest"]),
        (
            LIBRARY | {"-x_test.py": TEST, "pytest.ini": ""},
            ["pytest ./-x_test.py::TestF::test_a"],
        ),
        (
            LIBRARY | {"app/test_x.py": TEST, "manage.py": "# DJANGO_SETTINGS_MODULE\n"},
            ["python manage.py test app.test_x"],
        ),
        (JAVA | {"pom.xml": ""}, ["mvn test -Dtest=LibTest"]),
        (
            {f"app/{path}": text for path, text in (JAVA | {"build.gradle": ""}).items()}
            | {"gradlew": ""},
            ["app: ../gradlew test --tests=LibTest"],
        ),
        (RUST, ["cargo test -- runs"]),
        (GO, ["go test -run '^(TestA|TestB)$' ./p"]),
        (
            WEB | {"web/package.json": '{"devDependencies": {"vitest": "1"}}'},
            ["web: npx vitest run 'a b.test.js'"],
        ),
        (WEB | {"package.json": '{"scripts": {"test": "tap"}}'}, ["npm test"]),
        (WEB | {"package.json": '{"scripts": {"test": "echo none && exit 1"}}'}, []),
    ],
)
def test_the_test_command_is_the_narrowest_that_is_licensed(root, files, expected):
    result = impact(write(root, files)).result
    assert result.tests
    assert [f"{c.folder}: " * bool(c.folder) + c.command for c in result.test_commands] == expected


def test_another_override_of_the_same_base_is_not_affected(post):
    steps = post.trace("Bike.deliver", direction="impact").result.steps
    labels = {step.relation.symbol.label for step in steps}
    assert "Office.send_parcel" in labels
    assert "Van.deliver" not in labels


def test_tests_are_found_beyond_the_depth_and_a_guess_is_marked(root):
    chain = "".join(f"def f{n + 1}():\n    f{n}()\n" for n in range(9))
    code = f"def f0(): ...\n{chain}class Job:\n    def launch(self):\n        f9()\n"
    tests = "import a\ndef test_far():\n    a.f9()\ndef test_fixture(job):\n    job.launch()\n"
    result = impact(write(root, {"a.py": code, "test_a.py": tests}), "f0").result
    assert [(test.symbol.name, test.basis) for test in result.tests] == [
        ("test_far", "static"),
        ("test_fixture", "guess"),
    ]


def test_files_that_change_together(root):
    for n in range(3):
        commit(root, {"lib.py": f"def f(): return {n}\n", "lib.sql": str(n), f"{n}.txt": ""})
    assert [(c.file, c.of) for c in impact(root).result.companions] == [("lib.sql", "lib.py")]


def test_readers_and_writers_of_a_field(root):
    text = "class A:\n    n = 0\ndef get(a: A):\n    return a.n\ndef put(a: A):\n    a.n = 1\n"
    shown = as_text(impact(write(root, {"a.py": text}), "A.n"))
    assert "get  a.py:4  (reads)" in shown
    assert "put  a.py:6  (writes)" in shown


VARIANTS = {
    "a.py": """\
from enum import Enum
class Shape(Enum):
    Round = 1
    Square = 2
def area(shape):
    match shape:
        case Shape.Round: ...
def other():
    return Shape.Round
""",
    "a.ts": """\
enum Shape { Round, Square }
function area(s: Shape) { switch (s) { case Shape.Round: return 1; default: return 0; } }
""",
    "a.go": """\
package a
type Shape int
const (
    Round Shape = iota
    Square
)
func area(s Shape) {
    switch s {
    case Round:
    }
}
""",
    "b.go": """\
package a
type Shape interface{ sides() }
type Round struct{}
type Square struct{}
func (Round) sides() {}
func (Square) sides() {}
func area(s Shape) {
    switch s.(type) {
    case Round:
    }
}
""",
    "b.py": """\
class Round: ...
class Square: ...
type Shape = Round | Square
def area(shape: Shape):
    match shape:
        case Round(): ...
""",
    "A.java": """\
enum Shape { Round, Square }
class A { void area(Shape s) { switch (s) { case Round: break; } } }
""",
}


@pytest.mark.parametrize("path", VARIANTS)
@pytest.mark.parametrize("handle", ["Shape", "Round"])
def test_switches_that_would_miss_a_variant(root, path, handle):
    [switch] = impact(write(root, {path: VARIANTS[path]}), handle).result.switches
    assert (switch.relation.symbol.name, switch.over, switch.missing) == (
        "area",
        "Shape",
        ["Square"],
    )


@pytest.mark.parametrize(
    ("union", "subject", "basis"),
    [
        ('interface A { k: "a" }\ninterface B { k: "b" }\ntype U = A | B;', "u.k", "static"),
        ('type U = { k: "a"; size: "big" } | { k: "b" };', "u.k", "guess"),
        ('type U = "a" | "b";', "u", "guess"),
    ],
)
def test_a_switch_on_strings(root, union, subject, basis):
    text = f"{union}\nfunction f(u: U) {{ switch ({subject}) {{ case 'a': return 1; }} }}\n"
    [switch] = impact(write(root, {"a.ts": text + "function g(u: U) {}\n"}), "U").result.switches
    assert (switch.relation.symbol.name, switch.relation.basis) == ("f", basis)
    assert switch.missing == ['"b"']


def test_a_whole_suite_comes_after_its_nearest_tests(root):
    far = "from lib import g\ndef test_g():\n    g()\n"
    files = {"lib.py": "def f(): ...\ndef g():\n    f()\n", "test_f.py": TEST, "pytest.ini": ""}
    write(root, files | {f"test_{n}.py": far for n in range(20)})
    assert [(each.command, each.partial) for each in impact(root).result.test_commands] == [
        ("pytest test_f.py::TestF::test_a", True),
        ("pytest", False),
    ]


def test_an_added_variant_names_the_switches_that_miss_it(root):
    commit(root, {"a.py": VARIANTS["a.py"].replace("    Square = 2\n", "")})
    [switch] = codeweft.open(write(root, {"a.py": VARIANTS["a.py"]})).changes().result.switches
    assert switch.missing == ["Square"]


def test_routes_are_found_beyond_the_depth(root):
    app = """\
from flask import Flask
app = Flask(__name__)
def f(): ...
@app.get("/books")
def books():
    f()
"""
    reply = codeweft.open(write(root, {"a.py": app})).trace("f", direction="impact", max_depth=1)
    assert [route.symbol.name for route in reply.result.routes] == ["GET /books"]


def test_the_tests_of_an_override_come_before_those_of_its_siblings(root):
    library = "class Base:\n    def f(self): ...\n"
    library += "".join(f"class {name}(Base):\n    def f(self): ...\n" for name in "AB")
    files = {"lib.py": library + "def use(one: Base):\n    one.f()\n", "pytest.ini": ""}
    for name in "AB":
        files[f"test_{name}.py"] = (
            f"from lib import {name}, use\ndef test_it():\n    use({name}())\n"
        )
    tests = impact(write(root, files), "B.f").result.tests
    assert [each.symbol.file for each in tests] == ["test_B.py", "test_A.py"]


def test_a_route_is_listed_once_and_without_its_table(root):
    text = "const app = require('express')();\nfunction f(q, r) {}\napp.get('/a', f);\n"
    reply = impact(write(root, {"app.js": text}))
    assert [route.symbol.name for route in reply.result.routes] == ["GET /a"]
    assert as_text(reply).count("app.js:3") == 1


@pytest.mark.parametrize(("name", "word"), [("Left", "as a value"), ("steps", "reads")])
def test_a_variant_is_made_and_a_field_is_read(root, name, word):
    text = "enum Way { Left { by: u8 } }\nstruct Walk { steps: u8 }\n"
    text += "fn turn(walk: Walk) -> Way { Way::Left { by: walk.steps } }\n"
    assert f"turn  lib.rs:3  ({word})" in as_text(impact(write(root, {"lib.rs": text}), name))

"""A suggested command runs the tests that it was suggested for."""

import json
import shlex
import subprocess
import sys

import pytest

import codeweft
from codeweft.render.reply import as_text
from support import write


def commands(root, files):
    result = codeweft.open(write(root, files)).trace("f", direction="impact").result
    return [f"{c.folder}: " * bool(c.folder) + c.command for c in result.test_commands]


BASE = "from lib import f\nclass Checks:\n    def test_it(self):\n        assert f()\n"
HEIR = "from {} import Checks\nclass TestDisk(Checks): ...\n"


@pytest.mark.parametrize(
    "files",
    [
        {"test_a.py": BASE + "class TestDisk(Checks): ...\n"},
        {"test_a.py": BASE, "test_b.py": HEIR.format("test_a")},
        {"contract.py": BASE, "test_b.py": HEIR.format("contract")},
        {
            "test_a.py": "class Checks:\n    def test_it(self): ...\n",
            "test_b.py": "import lib, test_a\nclass TestDisk(test_a.Checks):\n"
            "    def setup_method(self):\n        assert lib.f()\n",
        },
        {"test_a.py": "import lib\ndef test_a():\n  def test_b():\n    assert lib.f()\n  test_b()"},
    ],
)
def test_pytest_runs_the_test_that_fails(root, files):
    [command] = commands(root, files | {"lib.py": "def f(): ...\n", "pytest.ini": ""})
    arguments = [sys.executable, "-m", *shlex.split(command)]
    ran = subprocess.run(arguments, cwd=root, capture_output=True, check=False)
    assert ran.returncode == pytest.ExitCode.TESTS_FAILED


JAVA = {
    "core/src/main/java/Lib.java": "class Lib { static void f() {} }\n",
    "core/src/test/java/Checks.java": "abstract class Checks { @Test void a() { Lib.f(); } }\n",
    "web/app/src/test/java/DiskTest.java": "class DiskTest extends Checks {}\n",
}


def test_maven_runs_the_heir_and_builds_its_siblings(root):
    poms = {
        "pom.xml": "<modules><module>core</module><module>./web/</module></modules>",
        "web/pom.xml": "<modules><module>app</module></modules>",
    }
    assert commands(root, JAVA | poms | {"core/pom.xml": "", "web/app/pom.xml": ""}) == [
        "mvn test -pl web/app -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=DiskTest"
    ]


def test_a_module_that_no_build_lists_is_tested_alone(root):
    poms = {"pom.xml": "<!-- <module>web/app</module> -->", "web/app/pom.xml": ""}
    assert commands(root, JAVA | poms) == ["web/app: mvn test -Dtest=DiskTest"]


def test_gradle_runs_the_heir(root):
    builds = {"core/build.gradle": "", "web/app/build.gradle": ""}
    assert commands(root, JAVA | builds) == ["web/app: gradle test --tests=DiskTest"]


@pytest.mark.parametrize(
    ("header", "test", "expected"),
    [
        ("", "type S struct{}\nfunc (S) TestA()", "go test ./p"),
        ("", "func TestMain()", "go test ./p"),
        (
            "",
            "func BenchmarkA()",
            "go test -run '^(BenchmarkA)$' ./p -bench '^(BenchmarkA)$' -benchtime=1x",
        ),
        ("//go:build !slow", "func TestA()", "go test -run '^(TestA)$' ./p"),
        (
            "//go:build (db || e2e) && go1.21 && !plan9 && !race\r",
            "func TestA()",
            "go test -tags=db -run '^(TestA)$' ./p",
        ),
        ("//go:build plan9", "func TestA()", None),
        ("//go:build wasm", "func TestA()", None),
    ],
)
def test_go(root, header, test, expected):
    files = {"go.mod": "module m\n", "p/p.go": "package p\nfunc f() {}\n"}
    files["p/p_test.go"] = f"{header}\n\npackage p\n{test} {{ f() }}\n"
    assert commands(root, files) == [expected] * bool(expected)


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        ({"test": "node --test"}, "node --test a.test.js"),
        ({"test": "node --test --import ./up.js test/"}, "node --test --import ./up.js a.test.js"),
        (
            {"test": "TZ=UTC node --expose-gc --test"},
            "env TZ=UTC node --expose-gc --test a.test.js",
        ),
        ({"test": "node --test --unheard-of word"}, "npm test"),
        ({"test": "node --test && eslint ."}, "npm test"),
        ({"test": "node --test", "pretest": "tsc"}, "npm test"),
    ],
)
def test_node_keeps_the_flags_of_the_script(root, scripts, expected):
    files = {
        "package.json": json.dumps({"scripts": scripts}),
        "f.js": "export function f() {}\n",
        "a.test.js": "import { f } from './f.js';\ntest('it runs', () => f());\n",
    }
    assert commands(root, files) == [expected]


@pytest.mark.parametrize(
    "files",
    [
        {
            "lib.py": "def f(): ...\nclass Walker:\n    def on_leaf(self): f()\n",
            "test_a.py": "import lib, other\ndef test_a():\n    other.walk(lib.Walker())\n",
        },
        {
            "lib.py": "import other\ndef f(): ...\nother.register(f)\n",
            "app.py": "import lib\n",
            "test_a.py": "import app\ndef test_a(): ...\n",
        },
    ],
)
def test_the_command_widens_where_the_known_calls_end(root, files):
    others = {"pytest.ini": "", "test_b.py": "def test_b(): ...\n"}
    [command] = commands(root, files | others)
    assert command.startswith("pytest test_a.py")
    assert "test_b" not in command


def test_an_autouse_fixture_selects_its_folder(root):
    fixture = "import lib, pytest\n@pytest.fixture(autouse=True)\ndef clean(): lib.f()\n"
    test = "def test_it(): ...\n"
    files = {"tests/a/conftest.py": fixture, "tests/a/test_a.py": test, "tests/test_b.py": test}
    assert commands(root, files | {"lib.py": "def f(): ...\n", "pytest.ini": ""}) == [
        "pytest tests/a/"
    ]


@pytest.mark.parametrize(
    ("tests", "command"),
    [
        (
            "macro_rules! case { ($n:ident, $e:expr) => { #[test] fn $n() { $e; } } }\n"
            "case!(small, f());\n",
            "cargo test",
        ),
        ("proptest! { #[test] fn any(x in 0..3) { f(); } }\n", "cargo test -- any"),
    ],
)
def test_a_macro_declares_rust_tests(root, tests, command):
    files = {"Cargo.toml": "[package]\nname = 'a'\n", "src/lib.rs": "fn f() {}\n" + tests}
    assert commands(root, files) == [command]


CMAKE = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(a C)\nenable_testing()\n"
    "add_executable(check tests/check.c lib.c)\nadd_test(NAME check COMMAND check)\n",
    "lib.c": "int f(void) { return 0; }\n",
    "tests/check.c": "int f(void);\nint main(void) { return f(); }\n",
}


def test_cmake_builds_before_ctest_runs(root):
    [command] = commands(root, CMAKE)
    assert [step.split()[0] for step in command.split(" && ")] == ["cmake", "cmake", "ctest"]


@pytest.mark.parametrize(("others", "named"), [(10, 20), (2, 0)])
def test_many_files_are_named_in_full_unless_they_are_most_of_the_suite(root, others, named):
    test = "from lib import f\ndef test_it():\n    assert f()\n"
    files = {f"tests/test_one_of_the_many_users_{n}.py": test for n in range(20)}
    files |= {f"tests/test_other_{n}.py": "def test_it(): ...\n" for n in range(others)}
    files |= {"lib.py": "def f(): ...\n", "pytest.ini": ""}
    reply = codeweft.open(write(root, files)).trace("f", direction="impact")
    [command] = reply.result.test_commands
    assert command.command.count("test_one_of") == named
    assert f"  {command.command}" in as_text(reply, 8_000).splitlines()


def test_a_folder_stands_for_its_files_if_most_of_many_are_chosen(root):
    test = "from lib import f\ndef test_it():\n    assert f()\n"
    files = {f"tests/api/test_{n}.py": test for n in range(14)} | {"tests/test_a.py": test}
    files |= {f"tests/test_other_{n}.py": "def test_it(): ...\n" for n in range(10)}
    files |= {"lib.py": "def f(): ...\n", "pytest.ini": ""}
    assert commands(root, files)[-1] == "pytest tests/test_a.py tests/api/"


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ("def reset():", "pytest tests/test_a.py::test_a"),
        ("def pytest_runtest_setup():", "pytest tests/"),
        ("@pytest.fixture(autouse=True)\ndef reset():", "pytest tests/"),
    ],
)
def test_conftest_widens_a_guess_only_by_what_pytest_itself_calls(root, declaration, expected):
    files = {
        "pytest.ini": "",
        "lib.py": "class Box:\n    def f(self): ...\n",
        "tests/conftest.py": f"import lib, pytest\n{declaration}\n    lib.Box()\n",
        "tests/test_a.py": "import lib\ndef test_a():\n    lib.Box()\n",
        "tests/test_b.py": "def test_b(): ...\n",
    }
    assert commands(root, files)[-1] == expected

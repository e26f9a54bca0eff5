"""A server's answer is weighed, dated and checked, and never replaces the truth."""

import pytest

import codeweft
from scripted_server import OUTSIDE, asked, install
from support import at_rest, calls, commit, data, export, git, printed, write

LIBRARY = "class Cart:\n    def pay(self): ...\n    def empty(self): ...\n"
APP = "from library import Cart\ndef main(thing):\n    thing.pay()\n    Cart()\n"
PAYS = {("app.py", 3): [("library.py", 2, 9)]}
PAID = ("app.py#main", "library.py#Cart.pay", "lsp")


@pytest.fixture
def app(root):
    return at_rest(write(root, {"library.py": LIBRARY, "app.py": APP}))


def build(root, **options):
    return codeweft.open(root).build(lsp=True, **options)


def proven(root):
    return {each for each in calls(root) if each[2] == "lsp"}


def notes(root):
    return codeweft.open(root).trace("main").audit.notes


def test_another_platforms_variant_keeps_its_caller(root, only_tools):
    variant = "package k\nfunc sep() {}\n"
    files = {"a_linux.go": variant, "a_windows.go": variant, "go.mod": "module k\n"}
    write(root, files | {"use.go": "package k\nfunc use() { sep() }\n"})
    install(only_tools, "gopls", answers={("use.go", 2): [("a_linux.go", 2, 6)]})
    build(root)
    assert calls(root) == {
        ("use.go#use", "a_linux.go#sep", "lsp"),
        ("use.go#use", "a_windows.go#sep", "static"),
    }


def test_a_fallback_for_a_library_function_keeps_its_caller(root, only_tools):
    text = "try:\n    from fast import dump\nexcept ImportError:\n    def dump(): ...\n"
    install(only_tools, "ty", answers={("a.py", 6): OUTSIDE})
    build(write(root, {"a.py": f"{text}def use():\n    dump()\n"}), lsp_all=True)
    assert ("a.py#use", "a.py#dump", "static") in calls(root)
    assert proven(root)


def test_an_older_installed_copy_stands_for_the_source(app, only_tools):
    copy = "env/lib/site-packages/library.py"
    write(app, {copy: f"\n\n{LIBRARY}", ".gitignore": "env\n"})
    install(only_tools, "ty", answers={("app.py", 3): [(copy, 4, 9)]})
    build(app)
    assert proven(app) == {PAID}


def test_an_injected_workspace_package_stands_for_the_source(root, only_tools):
    copy = "node_modules/.pnpm/x/node_modules/@k/cart/dist/index.d.ts"
    files = {
        "cart/package.json": '{"name": "@k/cart"}',
        "cart/src/cart.ts": "export class Cart { pay() {} }\n",
        copy: "export declare class Cart {\n  pay(): void;\n}\n",
        "use.ts": "export function use(thing) { thing.pay(); }\n",
    }
    install(only_tools, "tsc", answers={("use.ts", 1): [(copy, 2, 3)]})
    build(write(root, files))
    assert proven(root) == {("use.ts#use", "cart/src/cart.ts#Cart.pay", "lsp")}


def test_a_method_of_another_name_is_no_answer(root, only_tools):
    text = "class A { go() {} }\nclass B { stop() {} go() {} }\nfunction f(x) { x.go() }\n"
    install(only_tools, "tsc", answers={("a.js", 3): [("a.js", 2, 11)]})
    [gain] = build(write(root, {"a.js": text})).servers
    assert (proven(root), gain.open) == (set(), 1)


@pytest.mark.parametrize(("arguments", "fits"), [("1, 2", True), ("1", False), ('"a", 2', False)])
def test_an_overload_must_take_the_arguments(root, only_tools, arguments, fits):
    text = (
        f"class A {{\n  void put(int a, int b) {{}}\n  void f() {{ any.put({arguments}); }}\n}}\n"
    )
    install(only_tools, "plain", answers={("A.java", 3): [("A.java", 2, 8)]})
    build(write(root, {"A.java": text}), lsp_all=True, servers={"java": "plain"})
    assert any("put" in target for _, target, _ in proven(root)) == fits


def pom(name, *uses):
    listed = "".join(f"<dependency><artifactId>{each}</artifactId></dependency>" for each in uses)
    return (
        f"<project><artifactId>{name}</artifactId><dependencies>{listed}</dependencies></project>"
    )


BUILDS = {
    "pom.xml": pom,
    "build.gradle": lambda name, *uses: "".join(f"api project(':{u}')\n" for u in uses),
    "build.gradle.kts": lambda name, *uses: "".join(f"api(projects.{u})\n" for u in uses),
}


@pytest.mark.parametrize("manifest", BUILDS)
def test_a_module_sees_only_the_class_that_it_depends_on(root, only_tools, manifest):
    def edges():
        return {(to.partition("/")[0], basis) for _, to, basis in calls(root) if "run" in to}

    uses = {"old": [], "new": [], "middle": ["new"], "app": ["middle"]}
    files = {f"{name}/{manifest}": BUILDS[manifest](name, *uses[name]) for name in uses}
    tool = "package k;\npublic class Tool {\n  public void run() {}\n}\n"
    files |= dict.fromkeys(["old/src/k/Tool.java", "new/src/k/Tool.java"], tool)
    files["app/src/k/App.java"] = "package k;\nclass App { void f(Tool t) {\n  t.run(); } }\n"
    write(root, files)
    assert edges() == {("new", "static")}
    wrong = {("app/src/k/App.java", 3): [("old/src/k/Tool.java", 3, 15)]}
    install(only_tools, "plain", answers=wrong)
    build(root, lsp_all=True, servers={"java": "plain"})
    assert edges() == {("new", "lsp")}
    write(root, {f"middle/{manifest}": BUILDS[manifest]("middle", "old")})
    assert edges() == {("old", "static")}


def test_an_edit_upstream_leaves_an_answer_unconfirmed_until_the_next_run(app, only_tools):
    write(app, {"library.py": f"{LIBRARY}import deep\n", "deep.py": "A = 1\n"})
    install(only_tools, "ty", answers=PAYS)
    build(app)
    write(app, {"unrelated.py": "B = 1\n"})
    assert notes(app) == []
    write(app, {"deep.py": "A = 1  # type: float\n"})
    assert proven(app) == {PAID}
    assert "1 from servers unconfirmed" in notes(app)[0]
    build(app)
    assert (notes(app), len(asked(only_tools, "ty"))) == ([], 2)


def test_an_edit_to_a_body_with_a_declared_result_confirms_as_before(app, only_tools):
    write(app, {"library.py": f"{LIBRARY}def size() -> int:\n    return 1\n"})
    install(only_tools, "ty", answers=PAYS)
    build(app)
    write(app, {"library.py": f"{LIBRARY}def size() -> int:\n    return 2\n"})
    assert notes(app) == []


@pytest.mark.parametrize("asks_again", [False, True])
def test_a_proof_outlasts_a_rename(root, tmp_path, asks_again):
    git(root, "init", "-q")
    commit(root, {"library.py": LIBRARY, "app.py": APP})
    chosen = {"python": [str(install(tmp_path / "tools", "ty", answers=PAYS))]}
    build(root, servers=chosen)
    write(root, {"library.py": LIBRARY.replace("pay", "settle"), "app.py": f"{APP}    pass\n"})
    if asks_again:
        install(tmp_path / "tools", "ty")
        build(root, servers=chosen)
    [broken] = data("blast", root)["broken"]
    assert [site["line"] for user in broken["users"] for site in user["sites"]] == [3]
    assert proven(write(root, {"library.py": LIBRARY, "app.py": APP})) == {PAID}


def test_a_new_dependency_is_noticed(app, only_tools):
    install(only_tools, "ty")
    build(write(app, {".venv/pyvenv.cfg": "", ".venv/lib/python3/site-packages/a.py": ""}))
    build(app)
    assert len(asked(only_tools, "ty")) == 1
    build(write(app, {".venv/lib/python3/site-packages/b.py": ""}))
    assert len(asked(only_tools, "ty")) == 2


@pytest.mark.parametrize("method", ["window/showMessage", "window/logMessage"])
def test_a_silent_server_is_reported_and_nothing_is_stored(app, only_tools, method):
    chatter = [{"method": method, "params": {"type": 1, "message": "no standard library"}}]
    install(only_tools, "ty", silent=True, chatter=chatter)
    [warning] = build(app).warnings
    assert warning.startswith("ty answered nothing; it said: no standard library; to fix it, ")
    assert data("stats", app)["languages"]["python"]["settled"] == 0


def test_a_hard_site_is_no_broken_server(app, only_tools):
    install(only_tools, "ty", silent=True, answers={("app.py", 4): [("library.py", 1, 7)]})
    assert build(app).warnings == []
    assert not any(each.get("basis") == "lsp" for each in export(app))


def test_a_failed_request_is_told_and_sent_again(app, only_tools):
    failure = {"error": {"code": -32603, "message": "busy"}}
    answers = PAYS | {("app.py", 4): [("library.py", 1, 7)]}
    install(only_tools, "ty", answers=answers, replies=[failure])
    assert "1 failed (busy)" in printed("build", "--lsp", app)
    install(only_tools, "ty", answers=answers)
    gained = "ty: of 1 site, 1 settled, 0 changed, 0 confirmed, 0 still open"
    assert gained in printed("build", "--lsp", app)


@pytest.mark.parametrize(("line", "state"), [(1, "works"), (2, "failed")])
def test_doctor_tries_the_server(app, only_tools, line, state):
    install(only_tools, "ty", answers={("a.py", 2): [("a.py", line, 5)]})
    [row] = (each for each in printed("doctor", app).splitlines() if each.startswith("  python"))
    assert row.split()[2] == state


@pytest.mark.parametrize(("other", "is_proven"), [("java.io.File", True), ("com.lib.File", False)])
def test_an_overload_is_not_proven_by_a_type_that_may_be_missing(
    root, only_tools, other, is_proven
):
    members = "  void put(String a) {}\n  void put(File a) {}\n  void f() { put(any); }\n"
    install(only_tools, "plain", answers={("A.java", 4): [("A.java", 2, 8)]})
    write(root, {"A.java": f"import {other}; class A {{\n{members}}}\n"})
    build(root, servers={"java": "plain"})
    assert bool(proven(root)) == is_proven


@pytest.mark.parametrize(("lines", "count"), [([1], 1), ([1, 2], 0)])
def test_a_whole_set_of_overloads_proves_none(root, only_tools, lines, count):
    text = (
        "void put(int a) {}\nvoid put(char* a) {}\ntemplate <class T> void f(T t) { put(t.x); }\n"
    )
    install(only_tools, "plain", answers={("a.cc", 3): [("a.cc", line, 6) for line in lines]})
    build(write(root, {"a.cc": text}), servers={"cpp": "plain"})
    assert len(proven(root)) == count


def test_a_variadic_prototype_is_not_joined_to_its_neighbour(root):
    files = {
        "log.h": "void say(const char* s, ...);\nvoid say(const char* s, va_list all);\n",
        "log.cc": '#include "log.h"\nvoid say(const char* s, va_list all) {}\n'
        "void say(const char* s, ...) {}\n",
        "use.cc": '#include "log.h"\nvoid use() { say("a", 1, 2); }\n',
    }
    [(_, target, _)] = calls(write(root, files))
    assert "va_list" not in target

"""A refreshed graph equals a cold one, and a refresh does little more than it must."""

import random
import re
import shutil

import pytest

from codeweft.index.index import Index
from codeweft_sitter.resolve.core.memo import MAX_DEPTH
from codeweft_sitter.resolve.flow.edges import FlowSolver
from languages.suites import exported, projects
from support import chain, commit, git, write

WORD = re.compile(r"[A-Za-z_]\w+")
PROJECTS = list(projects())


def edit(root, originals, dice):
    """Make one random change of a kind that people and branch switches make."""
    files = sorted(p for p in root.rglob("*") if p.is_file() and ".codeweft" not in p.parts)
    if not files or dice.random() < 0.25:
        path = dice.choice(sorted(originals))
        write(root, {path: originals[path]})
        return
    path = dice.choice(files)
    text = path.read_text(encoding="utf-8")
    lines, words = text.split("\n"), sorted(set(WORD.findall(text))) or ["word"]
    old, new, line = dice.choice(words), dice.choice(words), dice.randrange(len(lines))
    match dice.choice(
        ["shift", "rename", "swap", "swap", "drop", "repeat", "move", "copy", "delete"]
    ):
        case "shift":
            text = "\n" + text
        case "rename":
            text = re.sub(rf"\b{old}\b", f"{old}x", text)
        case "swap":
            text = re.sub(rf"\b{old}\b", new, text, count=1)
        case "drop":
            text = "\n".join(lines[:line] + lines[line + 1 :])
        case "repeat":
            text = "\n".join([*lines, lines[line]])
        case "delete":
            path.unlink()
            return
        case how:
            if how == "move":
                path.unlink()
            folder = dice.choice(
                [root, path.parent, path.parent / "inner", dice.choice(files).parent]
            )
            path = folder / dice.choice([path.name, f"{new}{path.suffix}"])
    write(root, {path.relative_to(root): text})


def state(root):
    records, unresolved = exported(root, may_skip=True)
    return records, [(site.path, site.line, site.column, site.name) for site in unresolved]


@pytest.mark.parametrize("project", PROJECTS, ids=lambda project: project.name)
def test_a_refreshed_graph_equals_a_cold_one(project, root, tmp_path):
    dice = random.Random(project.name)
    project.write(root)
    originals = {path: (root / path).read_text(encoding="utf-8") for path in project.files}
    state(root)
    for step in range(8):
        edit(root, originals, dice)
        twin = tmp_path / f"twin{step}"
        shutil.copytree(root, twin, ignore=shutil.ignore_patterns(".codeweft"))
        assert state(root) == state(twin), f"after edit {step}"


@pytest.mark.parametrize("project", PROJECTS[::10], ids=lambda project: project.name)
def test_replacing_the_resolver_to_bound_memory_changes_no_answer(
    project, root, tmp_path, monkeypatch
):
    project.write(root)
    twin = shutil.copytree(root, tmp_path / "twin")
    usual = state(root)
    monkeypatch.setattr("codeweft.index.build.jobs._MAX_LOADED", 0)
    assert state(twin) == usual


LIBRARY = """\
class Old:
    def run(self): ...

class New:
    def run(self): ...

def make():
    count = 1
    return Old()

def other(): ...
"""


@pytest.mark.parametrize(
    ("old", "new", "resolved"),
    [
        ("class Old", "# a comment\nclass Old", {"library.py"}),
        ("count = 1", "count = 2; print(count)", {"library.py"}),
        ("def other", "def added(): ...\ndef other", {"library.py"}),
        ("return Old()", "return New()", {"library.py", "maker.py", "runner.py"}),
        ("def other", "def missing(): ...\ndef other", {"library.py", "hopeful.py"}),
        ("def other", "def renamed", {"library.py", "bystander.py"}),
    ],
)
def test_an_edit_resolves_only_the_files_that_read_what_it_changed(root, old, new, resolved):
    users = {
        "maker.py": "from library import make\nthing = make()\n",
        "runner.py": "from maker import thing\nthing.run()\n",
        "bystander.py": "from library import other\nother()\n",
        "hopeful.py": "from library import missing\n",
    }
    index = Index(write(root, users | {"library.py": LIBRARY}))
    index.refresh()
    write(root, {"library.py": LIBRARY.replace(old, new)})
    assert set(index.refresh().resolved) == resolved


def test_an_answer_does_not_depend_on_what_was_resolved_before_it(root, tmp_path):
    """Cycles and chains beyond the depth limit are where a shared memory could make it so."""
    files = {f"m{n:03}.py": f"from m{n - 1:03} import value\nvalue.go()\n" for n in range(1, 150)}
    files["m000.py"] = "class Thing:\n    def go(self): ...\nvalue = Thing()\n"
    files["ping.py"] = (
        "import pong, m000\ndef f(x):\n    return pong.g() if x else m000.value\nf().go()\n"
    )
    files["pong.py"] = "import ping\ndef g():\n    return ping.f()\ng().go()\n"
    cold = state(write(root, files))
    assert any(name == "go" for *_, name in cold[1]), "the chain must outrun the limit"
    for path in ("m149.py", "m060.py", "pong.py"):
        write(root, {path: files[path] + "#"})
        state(root)
        assert state(write(root, {path: files[path]})) == cold


def test_many_changes_at_once_equal_a_cold_build(root, tmp_path):
    files = chain(200)
    state(write(root, files))
    edited = {path: text.replace("f1", "g1") for path, text in files.items()}
    assert state(write(root, edited)) == state(write(tmp_path / "twin", edited))


@pytest.mark.parametrize("far", range(40, MAX_DEPTH, 15))
def test_an_answer_cut_short_is_not_made_good_by_an_earlier_file(root, far):
    """`late.py` may reach `f20` with too little room left, and then need it again for `near`."""
    values = "class Thing:\n    def go(self): ...\ndef f0(): return Thing()\n"
    values += "".join(f"def f{n + 1}(): return f{n}()\n" for n in range(MAX_DEPTH))
    values += f"def near(): return f20(1)\ndef both(): return f{far}() or near()\n"
    late = "from values import both\nboth().go()\n"
    files = {"values.py": values, "early.py": "from values import near\nnear().go()\n"}
    cold = state(write(root, files | {"late.py": late}))
    state(write(root, {"late.py": late + "#"}))
    assert state(write(root, {"late.py": late})) == cold


def test_a_method_added_to_an_unnamed_class_reaches_its_heirs(root, tmp_path):
    base = "export function mixin() {\n  return class {\n    one() {}\n  };\n}\n"
    heir = "import { mixin } from './base';\ninterface Runs { two(): void }\n"
    heir += "class Heir extends mixin() implements Runs {}\n"
    state(write(root, {"base.ts": base, "heir.ts": heir}))
    edited = {"base.ts": base.replace("one() {}", "one() {} two() {}"), "heir.ts": heir}
    records, _ = cold = state(write(tmp_path / "twin", edited))
    assert any(record.get("kind") == "dispatches" for record in records)
    assert state(write(root, edited)) == cold


def test_a_change_of_branch_extracts_only_what_differs(root):
    commit(root, chain(30))
    git(root, "switch", "--create", "other")
    commit(root, {"m7.py": "def f7(): ...\n", "new.py": ""})
    index = Index(root)
    index.refresh()
    git(root, "switch", "-")
    assert sorted(index.refresh().changed) == ["m7.py", "new.py"]


@pytest.mark.parametrize("seed", range(4))
def test_an_edit_to_what_a_function_passes_on_reaches_other_files(seed, root, tmp_path):
    versions = {
        "runner.py": [
            "def run(first, second):\n    first()\n",
            "def run(first, second):\n    second()\n",
            "def run(second, first):\n    second(); first.go()\n",
        ],
        "relay.py": [
            "import runner\ndef relay(a, b):\n    runner.run(a, b)\n",
            "import runner\ndef relay(a, b):\n    runner.run(b, a)\n",
            "import table\ndef relay(a, b):\n    table.held.append(a)\n",
            "def relay(a, b): ...\n",
        ],
        "table.py": [
            "held = []\ndef drain():\n    for each in held: each()\n",
            "held = []\ndef drain():\n    held.pop().go()\n",
        ],
        "jobs.py": [
            "def one(): ...\ndef two(): ...\nclass Job:\n    def go(self): ...\n",
            "def two(): ...\nclass Job: ...\ndef one(): ...\n",
            "def one(): ...\ntwo = one\nclass Job:\n    go = one\n",
        ],
        "main.py": [
            "import jobs, relay\nrelay.relay(jobs.one, jobs.two)\n",
            "import jobs, relay\nrelay.relay(jobs.Job(), b=jobs.one)\n",
            "import jobs, relay\nrelay.relay(jobs.two, jobs.Job())\n",
        ],
    }
    dice, files = random.Random(seed), {path: texts[0] for path, texts in versions.items()}
    records, _ = state(write(root, files))
    assert any(record.get("kind") == "triggers" for record in records)
    for step in range(12):
        path = dice.choice(sorted(versions))
        files[path] = dice.choice(versions[path])
        twin = write(tmp_path / f"twin{step}", files)
        assert state(write(root, {path: files[path]})) == state(twin), f"after edit {step}"


HUB = """\
def run(job):
    job()

def keep(job):
    held = []
    def add():
        held.append(job)
    def drain():
        return held[0]
    return drain()

def unread(x):
    return x
"""


@pytest.mark.parametrize(
    ("old", "new", "followed"),
    [
        ("def run", "def first(): print(unread(1))\ndef run", {"hub.py"}),
        ("return x", "return len(x)", {"hub.py"}),
        ("held.append(job)", "held.append(run)", {"hub.py", "user.py"}),
        ("def keep(job)", "def keep(other, job=None)", {"hub.py", "user.py"}),
    ],
)
def test_an_edit_follows_values_again_only_for_the_readers_of_its_function(
    root, tmp_path, monkeypatch, old, new, followed
):
    files = {
        "hub.py": HUB,
        "user.py": "import hub\ndef job(): ...\nhub.keep(job)()\nhub.run(job)\n",
    }
    state(write(root, files))
    solve, solved = FlowSolver.solve, set()
    monkeypatch.setattr(
        FlowSolver, "solve", lambda self, path: solved.add(path) or solve(self, path)
    )
    files["hub.py"] = HUB.replace(old, new)
    refreshed = state(write(root, files))
    assert solved == followed
    assert refreshed == state(write(tmp_path / "twin", files))

"""Work grows no faster than the code. It is counted in memoized queries and recorded reads."""

import pytest

from codeweft.index.index import Index
from codeweft_sitter.resolve.core.memo import MemoTable
from codeweft_sitter.resolve.core.project import Project
from languages.suites import exported
from support import write


def barrel(count):
    files = {"lib/index.ts": "".join(f"export * from './m{n}';\n" for n in range(count))}
    for n in range(count):
        files[f"lib/m{n}/index.ts"] = "export * from './own';\n"
        files[f"lib/m{n}/own.ts"] = f"export function f{n}() {{}}\n"
        files[f"use{n}.ts"] = f"import {{ f{n}, late }} from './lib';\nf{n}();\nlate();\n"
    return files


def star_imports(count):
    files = {"lib/__init__.py": "".join(f"from .m{n} import *\n" for n in range(count))}
    for n in range(count):
        files[f"lib/m{n}.py"] = f"def f{n}(): ...\n"
        files[f"use{n}.py"] = f"from lib import *\nf{n}()\nlate()\n"
    return files


def glob_imports(count):
    root = "".join(f"mod m{n};\npub use m{n}::*;\n" for n in range(count))
    files = {"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": root}
    for n in range(count):
        files[f"src/m{n}.rs"] = f"use crate::*;\npub fn f{n}() {{ f{n // 2}(); late(); }}\n"
    return files


def base_classes(count):
    files = {"m0.py": "class C0:\n    def run(self): ...\n"}
    for n in range(1, 64 + 4 * count):  # the first 64 have fewer ancestors
        files[f"m{n}.py"] = (
            f"from m{n - 1} import C{n - 1}\nclass C{n}(C{n - 1}): ...\nC{n}().run()"
        )
    return files


def c_programs(count):
    main = '#include "util.h"\nvoid helper(void) {}\nint main() { helper(); }\n'
    texts = {"util.h": "void helper(void);\n", "main.c": main}
    return {f"p{n}/{name}": text for n in range(count) for name, text in texts.items()}


def go_interfaces(count):
    text = "package p\ntype I interface { Close(); M#() }\ntype T struct{}\n"
    text += "func (T) Close() {}\nfunc (T) M#() {}\n"
    return {f"p{n}/a.go": text.replace("#", str(n)) for n in range(count)}


@pytest.mark.parametrize(
    "files", [barrel, star_imports, glob_imports, base_classes, c_programs, go_interfaces]
)
def test_three_times_the_files_take_about_three_times_the_work(files, tmp_path, monkeypatch):
    work = []

    def counted(method):
        def run(*arguments):
            work[-1] += 1
            return method(*arguments)

        return run

    monkeypatch.setattr(MemoTable, "ask", counted(MemoTable.ask))
    monkeypatch.setattr(Project, "read", counted(Project.read))
    for count in (20, 60):
        work.append(0)
        Index(write(tmp_path / str(count), files(count))).refresh(jobs=1)
    assert work[1] < 3.5 * work[0]


@pytest.mark.parametrize(
    ("files", "edit"),
    [
        (barrel, {"lib/m3/own.ts": "export function late() {}\n"}),
        (barrel, {"lib/m3/index.ts": "export * from '../../x';", "x.ts": "export class late {}"}),
        (star_imports, {"lib/m3.py": "def late(): ...\n"}),
        (star_imports, {"lib/m3.py": "__all__ = []\ndef f3(): ...\n"}),
        (glob_imports, {"src/m3.rs": "pub fn late() {}\n"}),
        (glob_imports, {"src/m3.rs": "pub use crate::m4::f4 as late;\n"}),
        (glob_imports, {"src/m3.rs": "mod x;\npub use x::*;", "src/m3/x.rs": "pub fn late() {}"}),
        (c_programs, {"p3/main.c": '#include "util.h"\nint main() { helper(); }\n'}),
        (c_programs, {"p3/util.h": "/** Helps. */\nvoid helper(void);\n"}),
        (go_interfaces, {"p3/a.go": "package p\ntype I interface { Close() }\n"}),
    ],
)
def test_an_edit_among_many_namesakes_or_wildcards_is_seen(files, edit, root, tmp_path):
    before = exported(write(root, files(20)))[0]
    after = exported(write(root, edit))[0]
    assert before != after == exported(write(tmp_path / "twin", files(20) | edit))[0]


SIGNALS = """\
from django.dispatch import Signal
LIMIT = 3
def helper():
    return 1
def other():
    return 2
paid = Signal()
"""


@pytest.mark.parametrize(
    ("old", "new", "resolved"),
    [
        ("return 1", "return 1 + 1", {"signals.py", "sender.py"}),
        ("def other():", "def other():\n    print(helper())", {"signals.py", "sender.py"}),
        ("LIMIT = 3", "LIMIT = Signal()", {"signals.py", "sender.py", "reader.py"}),
    ],
)
def test_an_edit_in_a_function_spares_the_files_whose_rules_read_only_a_variable(
    old, new, resolved, root, tmp_path
):
    files = {
        "signals.py": SIGNALS,
        "sender.py": "from signals import paid\ndef pay():\n    paid.send(1)\n",
        "reader.py": "from signals import LIMIT\ndef go():\n    LIMIT.send(1)\n",
    }
    index = Index(write(root, files))
    index.refresh()
    files["signals.py"] = SIGNALS.replace(old, new)
    write(root, files)
    assert set(index.refresh().resolved) <= resolved
    assert exported(root)[0] == exported(write(tmp_path / "twin", files))[0]

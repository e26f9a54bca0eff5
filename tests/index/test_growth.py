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


def c_programs(count):
    main = '#include "util.h"\nvoid helper(void) {}\nint main() { helper(); }\n'
    texts = {"util.h": "void helper(void);\n", "main.c": main}
    return {f"p{n}/{name}": text for n in range(count) for name, text in texts.items()}


def go_interfaces(count):
    text = "package p\ntype I interface { Close(); M#() }\ntype T struct{}\n"
    text += "func (T) Close() {}\nfunc (T) M#() {}\n"
    return {f"p{n}/a.go": text.replace("#", str(n)) for n in range(count)}


@pytest.mark.parametrize("files", [barrel, star_imports, c_programs, go_interfaces])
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
        (c_programs, {"p3/main.c": '#include "util.h"\nint main() { helper(); }\n'}),
        (c_programs, {"p3/util.h": "/** Helps. */\nvoid helper(void);\n"}),
        (go_interfaces, {"p3/a.go": "package p\ntype I interface { Close() }\n"}),
    ],
)
def test_an_edit_among_many_namesakes_or_wildcards_is_seen(files, edit, root, tmp_path):
    before = exported(write(root, files(20)))[0]
    after = exported(write(root, edit))[0]
    assert before != after == exported(write(tmp_path / "twin", files(20) | edit))[0]

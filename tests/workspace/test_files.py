"""Files as people save them, and files that are not code at all."""

import os
import random

import pytest

from codeweft.workspace.files.reading import MAX_BYTES
from codeweft_sitter.extract import MAX_PARSED_BYTES
from support import (
    PAIR,
    UNPRIVILEGED,
    at_rest,
    calls,
    commit,
    data,
    export,
    indexed,
    linux_only,
    posix_only,
    run,
    write,
)

SOURCE = (
    '# Prices\n\ndef café():\n    """Prix en €."""\n\n\ndef caller():\n    return "é", café()\n'
)
SAVED = {
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "stray-nul": SOURCE.replace("# Prices", "#\0Prices").encode(),
    "stray-byte": SOURCE.encode().replace(b"Prices", b"\xa9 2001"),
    "utf-16-crlf": SOURCE.replace("\n", "\r\n").encode("utf-16"),
    "declared": SOURCE.replace("Prices", "coding: iso-8859-15").encode("iso-8859-15"),
    **{
        encoding: SOURCE.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("form", SAVED)
def test_however_a_file_is_saved_the_graph_is_the_same(tmp_path, form):
    clean = write(tmp_path / "clean", {"a.py": SOURCE})
    assert calls(clean) == {("a.py#caller", "a.py#café", "static")}
    assert export(write(tmp_path / "saved", {"a.py": SAVED[form]})) == export(clean)


@pytest.mark.parametrize("encoding", ["no-such-codec", "hex", "idna", "utf-8"])
def test_a_declared_encoding_that_is_no_use_is_passed_over(root, encoding):
    write(root, {"a.py": f"# coding: {encoding}\n# é\n{PAIR}".encode("latin-1")})
    assert [r["line"] for r in export(root) if r.get("name") == "helper"] == [3]


@pytest.mark.parametrize("code_before", [0, 2_000])
@pytest.mark.parametrize(
    ("encoding", "doc"),
    [
        ("shift_jis", "表示する合計金額を計算する"),
        ("cp1251", "Вычислить сумму заказа"),
        ("gbk", "计算订单的总金额"),
        ("euc-kr", "주문 합계를 계산합니다"),
    ],
)
def test_a_legacy_encoding_is_recognised(root, encoding, doc, code_before):
    source = "import os  # plain\n" * code_before + f'def total():\n    """{doc}"""\n'
    write(root, {"a.py": source.encode(encoding)})
    assert [r["doc"] for r in export(root) if r.get("name") == "total"] == [doc]


def assert_skipped(root, path, reason):
    assert indexed(write(root, {"good.py": PAIR})) == {"good.py"}
    [(skipped, why)] = data("stats", root)["skipped"].items()
    assert skipped == path
    assert reason in why


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("video.ts", random.Random(1).randbytes(100_000), "binary"),
        ("lib.min.js", "function a() {}\n", "minified"),
        ("bundle.js", "function a(){b()};" * 5_000, "minified"),
        ("deep.py", "x = " + "(\n" * 5_000 + "1" + ")\n" * 5_000, "deep"),
    ],
    ids=["binary", "named-minified", "minified", "deep"],
)
def test_what_no_person_wrote_is_skipped(root, path, content, reason):
    assert_skipped(write(root, {path: content}), path, reason)


def test_an_oversized_file_is_skipped_until_it_shrinks(root):
    os.truncate(write(root, {"big.py": PAIR}) / "big.py", MAX_BYTES + 1)
    assert_skipped(root, "big.py", "16 MiB")
    assert indexed(write(root, {"big.py": PAIR})) == {"big.py", "good.py"}
    assert data("stats", root)["skipped"] == {}


def test_a_source_too_large_to_parse_is_skipped_but_still_searched(root):
    write(root, {"big.py": "x = 1\n" * (MAX_PARSED_BYTES // 6) + "needle()\n"})
    assert_skipped(root, "big.py", "too large to parse")
    assert "needle()" in run("grep", "needle", root).stdout


@posix_only
@pytest.mark.parametrize("make", [write, commit])
@pytest.mark.parametrize("target", ["../outside/secret.py", "nowhere", "link.py"])
def test_symbolic_links_are_not_followed(root, tmp_path, make, target):
    make(root, {"good.py": PAIR})
    (root / "folder").symlink_to(write(tmp_path / "outside", {"secret.py": PAIR}))
    (root / "loop").symlink_to(root)
    (root / "link.py").symlink_to(target)
    assert indexed(root) == {"good.py"}
    skipped = data("stats", root)["skipped"]
    assert skipped.keys() == {"folder/", "link.py"}
    assert all("symbolic link" in reason for reason in skipped.values())


@posix_only
@pytest.mark.parametrize("make", [write, commit])
def test_a_link_is_worth_a_warning_only_while_its_target_is_not_indexed(root, make):
    make(root, {"good.py": PAIR, "src/other.py": PAIR})
    (root / "link.py").symlink_to("src/other.py")
    assert (indexed(root), data("stats", root)["skipped"]) == ({"good.py", "src/other.py"}, {})
    write(root, {".codeweft/config.toml": 'exclude = ["src/"]'})
    assert_skipped(root, "link.py", "symbolic link")


@posix_only
def test_a_tracked_folder_that_became_a_link_is_not_followed(root, tmp_path):
    commit(root, {"lib/a.py": PAIR})
    (root / "lib").symlink_to((root / "lib").rename(tmp_path / "outside"))
    assert_skipped(root, "lib/a.py", "symbolic link")


@posix_only
def test_a_folder_that_becomes_a_link_leaves_the_graph(root):
    at_rest(commit(root, {"lib/a.py": PAIR}))
    assert indexed(root) == {"lib/a.py"}
    (root / "lib").symlink_to((root / "lib").rename(root / "moved"))
    assert indexed(root) == {"moved/a.py"}


@posix_only
def test_a_fifo_is_not_opened(root):
    os.mkfifo(root / "pipe.py")
    assert_skipped(root, "pipe.py", "not a regular file")


@linux_only
@pytest.mark.parametrize("make", [write, commit])
def test_a_name_that_is_not_utf8_is_skipped(root, make):
    make(root, {os.fsdecode(b"caf\xe9/a.py"): PAIR})
    assert_skipped(root, "caf\\udce9/a.py", "UTF-8")


@linux_only
def test_the_root_may_have_any_name(tmp_path):
    root = commit(tmp_path / os.fsdecode(b"caf\xe9 #1?%20\n"), {"-a b/:é\n*.py": PAIR})
    assert indexed(at_rest(root)) == {"-a b/:é\n*.py"}
    assert indexed(write(root, {"b.py": PAIR, ".git/info/exclude": "b.py"})) == {"-a b/:é\n*.py"}
    assert "b.py" in indexed(write(at_rest(root), {".git/info/exclude": ""}))


@linux_only
@pytest.mark.parametrize("make", [write, commit])
@pytest.mark.parametrize("locked", ["private/a.py", "private/"])
def test_what_cannot_be_read_is_skipped_until_it_can(root, prelude, make, locked):
    make(root, {"good.py": PAIR, "private/a.py": PAIR})
    (root / locked).chmod(0)
    told = run("build", root, env=prelude(UNPRIVILEGED)).stderr
    assert f"{locked}: cannot be read: Permission denied" in told
    assert indexed(root, "--no-refresh") == {"good.py"}
    (root / locked).chmod(0o755)
    assert indexed(root) == {"good.py", "private/a.py"}
    assert data("stats", root)["skipped"] == {}


@posix_only
def test_an_edit_that_keeps_size_and_mtime_is_seen(root):
    before = (at_rest(write(root, {"a.py": PAIR})) / "a.py").stat()
    write(root, {"a.py": PAIR.replace("helper", "helpex")})
    os.utime(root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert calls(at_rest(root)) == {("a.py#caller", "a.py#helpex", "static")}


def test_a_file_from_the_future_comes_to_rest(root):
    os.utime(write(root, {"a.py": PAIR}) / "a.py", (4e9, 4e9))
    assert indexed(at_rest(root)) == {"a.py"}

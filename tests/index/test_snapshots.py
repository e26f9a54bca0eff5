import gzip
import hashlib
import json
import shutil
import struct
from pathlib import Path

import pytest

import codeweft
from codeweft.index.snapshots.container import FORMAT
from scripted_server import install, opened
from support import PAIR, SHOP, asking, calls, commit, data, export, printed, run, write

SAMPLES = Path(__file__).parents[1] / "formats"
PREAMBLE = struct.Struct(">8sIQ32s")


def taken(root):
    out = root.with_name(f"{root.name}.weft")
    printed("snapshot", root, "--out", out)
    return out


@pytest.fixture
def snapshot(shop):
    return taken(write(shop, {"README.md": "# Shop\nIt sells lanterns.\n", "loose.py": "x.pay()"}))


@pytest.mark.parametrize(
    "command",
    [
        ("ask", "sales tax"),
        ("ask", "lanterns"),
        ("callers", "add_tax"),
        ("impact", "add_tax"),
        ("details", "Cart"),
        ("tour", "How is the total worked out?"),
        ("map",),
        ("stats",),
    ],
    ids=" ".join,
)
def test_it_answers_as_the_checkout_did_without_the_sources(shop, snapshot, command):
    expected = data(*command, *["--no-code"] * (command != ("stats",)), shop)
    if "neighbors" in expected:  # finding them needs the sources
        expected["neighbors"] = None
    shutil.rmtree(shop)
    answer = data(*command, "--snapshot", snapshot)
    for hit in (*expected.get("hits", ()), *answer.get("hits", ())):
        del hit["score"]  # it depends a little on the punctuation, which a snapshot lacks
    if command[0] in ("callers", "impact"):  # only with the sources is the name searched for
        assert "would find no more" in expected["next"].pop("reason")
        assert answer["next"].pop("reason") == "no unresolved site has its name"
    assert answer.pop("audit", {"index": "snapshot"})["index"] == "snapshot"
    assert answer == {key: value for key, value in expected.items() if key != "audit"}


def test_it_holds_the_whole_graph_and_is_the_same_each_time(shop, snapshot):
    lines = printed("export", "--snapshot", snapshot).splitlines()
    assert list(map(json.loads, lines))[1:] == export(shop)[1:]
    before = snapshot.read_bytes()
    printed("build", "--rebuild", shop)
    assert taken(shop).read_bytes() == before


@pytest.mark.parametrize(
    "command", [("read", "add_tax"), ("pack", "tax"), ("grep", "x"), ("diff",)]
)
def test_what_needs_bodies_says_so(snapshot, command):
    assert "holds no bodies" in run(*command, "--snapshot", snapshot, status=1).stderr


def test_a_replaced_snapshot_is_read_again(shop, snapshot):
    repository = codeweft.open(snapshot)
    assert not repository.lookup("helper").result.hits
    taken(write(shop, {"pair.py": PAIR}))
    assert repository.lookup("helper").result.hits[0].id == "pair.py#helper"


def test_the_tool_answers_from_it(snapshot):
    arguments = json.dumps(asking({"type": "lookup", "query": "add_tax"}))
    assert "shop/prices.py:1" in printed("inspect", "--snapshot", snapshot, stdin=arguments)


def resealed(whole, old, new):
    body = gzip.compress(gzip.decompress(whole[PREAMBLE.size :]).replace(old, new))
    return PREAMBLE.pack(whole[:8], FORMAT, len(body), hashlib.sha256(body).digest()) + body


@pytest.mark.parametrize(
    ("alter", "problem"),
    [
        (lambda whole: whole[:-1], "cut short"),
        (lambda whole: whole[:20], "cut short"),
        (lambda whole: whole[:-9] + b"?" + whole[-8:], "damaged or was altered"),
        (lambda whole: whole + b"\n", "damaged or was altered"),
        (lambda whole: whole[:11] + b"\x63" + whole[12:], "is of format 99"),
        (lambda whole: b"def main(): ...", "is not a snapshot"),
        (lambda whole: resealed(whole, b'"loose.py"', b'"../loose.py"'), "not within its root"),
        (lambda whole: resealed(whole, b'"record":"links"', b'"record":"run"'), "can read"),
        (lambda whole: resealed(whole, b'"loose.py","",', b'"loose.py","x",'), "out of order"),
    ],
)
def test_a_bad_one_is_refused_with_the_cause(snapshot, alter, problem):
    snapshot.write_bytes(alter(snapshot.read_bytes()))
    with pytest.raises(codeweft.CodeweftError, match=problem):
        codeweft.open(snapshot).lookup("add_tax")


def test_a_symbol_that_ends_before_it_starts_does_no_harm(snapshot):
    snapshot.write_bytes(resealed(snapshot.read_bytes(), b'"main",0,4,', b'"main",0,1000,'))
    [main] = codeweft.open(snapshot).details("shop/main.py#main").result.items
    assert main.symbol.line == main.symbol.end_line == 1000
    assert codeweft.open(snapshot).tour("How is the total worked out?").result.flows


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_sample_of_each_format_still_opens(version):
    repository = codeweft.open(SAMPLES / f"snapshot-{version}.weft")
    [step] = repository.trace("add_tax", direction="reverse", max_depth=1).result.steps
    assert (step.relation.symbol.id, step.relation.sites[0].line) == ("shop/cart.py#Cart.total", 6)
    assert repository.lookup("sales tax").result.hits[0].name == "add_tax"
    assert repository.trace("checkout").audit.edges == {"lsp": 1, "static": 1}


TEAM = {
    "library.py": "class Cart:\n    def pay(self): ...\n",
    "one.py": "def first(thing):\n    thing.pay()\n",
    "two.py": "def second(thing):\n    thing.pay()\n",
}


@pytest.fixture
def harvested(root, tmp_path, monkeypatch):
    """A snapshot with a server's answers, and a teammate's checkout."""
    clone = shutil.copytree(commit(root, TEAM), tmp_path / "clone")
    (tools := tmp_path / "tools").mkdir()
    install(tools, "ty", answers={(n, 2): [("library.py", 2, 9)] for n in ("one.py", "two.py")})
    codeweft.open(root).build(servers={"python": [str(shutil.which("ty", path=tools))]})
    return taken(root), clone, tools


@pytest.mark.parametrize(
    ("edit", "kept"),
    [
        ({}, {"one.py#first", "two.py#second"}),
        ({"one.py": TEAM["one.py"].replace("\n", "\r\n")}, {"one.py#first", "two.py#second"}),
        ({"one.py": "def first(other):\n    other.pay()\n"}, {"two.py#second"}),
        ({"library.py": "class Loan:\n    def pay(self): ...\n"}, set()),
    ],
    ids=["same", "crlf", "site", "target"],
)
def test_a_checkout_takes_only_the_answers_whose_files_match(harvested, edit, kept):
    snapshot, clone, _ = harvested
    printed("build", "--from", snapshot, write(clone, edit))
    assert {source for source, _, basis in calls(clone) if basis == "lsp"} == kept


def test_what_was_taken_is_not_asked_again(harvested):
    snapshot, clone, tools = harvested
    before = len(opened(tools, "ty"))
    write(clone, {"one.py": "def first(other):\n    other.pay()\n"})
    printed(
        "build", "--from", snapshot, "--server", f"python={shutil.which('ty', path=tools)}", clone
    )
    assert opened(tools, "ty")[before:] == ["one.py"]


def test_a_folder_of_repositories_is_for_batch(root):
    commit(root / "shop", SHOP)
    assert "codeweft batch" in run("snapshot", root, "--out", root / "a.weft", status=1).stderr

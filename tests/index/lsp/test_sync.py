"""Language servers' answers, from asking to storing to dropping, with a scripted server."""

import json
import os
import shutil

import pytest

import codeweft
import scripted_server
from codeweft.api import Repository
from codeweft.index.index import Index
from codeweft.index.lsp import sync as sync
from codeweft.index.lsp import sync_pass as rounds
from scripted_server import OUTSIDE, opened, pids
from support import PAIR, at_rest, calls, cold_export, data, export, run, write

LIBRARY = """\
class Cart:
    def pay(self): ...


class Loan:
    def pay(self): ...


def rate(): ...


ALIAS = rate
"""
APP = """\
from library import ALIAS, Cart, rate


def main(thing, cart: Cart):
    thing.pay()
    cart.pay()
    rate()
    ALIAS()
"""
UNTYPED, TYPED, PLAIN, ALIASED = (("app.py", line) for line in (5, 6, 7, 8))
CART_PAY, LOAN_PAY = ("library.py", 2, 9), ("library.py", 6, 9)
STATIC = {6: ("library.py#Cart.pay", "static")}
STATIC |= dict.fromkeys([7, 8], ("library.py#rate", "static"))
SETTLED = STATIC | {5: ("library.py#Loan.pay", "lsp")}


@pytest.fixture
def app(root):
    return at_rest(write(root, {"library.py": LIBRARY, "app.py": APP}))


@pytest.fixture
def server(only_tools):
    def install(program="ty", **script):
        scripted_server.install(only_tools, program, **{"answers": {UNTYPED: [LOAN_PAY]}} | script)

    return install


def build(root, report=lambda progress: None, **options):
    return Repository(Index(root, report)).build(lsp=True, **options).warnings


def by_line(root):
    edges = (r for r in export(root) if r.get("kind") == "calls" and r["file"] == "app.py")
    return {e["line"]: (e["to"], e["basis"]) for e in edges if e["basis"] != "guess"}


def problems(root):
    """What `stats` says of servers. Every audit must say the same."""
    told = data("stats", root)["serverProblems"]
    assert codeweft.open(root).trace("main").audit.notes == told
    return told


def test_an_answer_settles_an_unknown_site(app, server):
    server()
    assert by_line(app) == STATIC
    assert build(app) == []
    assert by_line(app) == SETTLED
    audit = codeweft.open(app).trace("Loan.pay", direction="reverse").audit
    assert (audit.edges, audit.servers) == ({"lsp": 1}, ["ty"])


def test_answers_outrank_static_ones(app, server):
    server(answers={TYPED: [LOAN_PAY], PLAIN: OUTSIDE})
    build(app)
    assert by_line(app) == STATIC
    build(app, lsp_all=True)
    assert by_line(app) == STATIC | {6: ("library.py#Loan.pay", "lsp"), 7: ("external:rate", "lsp")}


def test_what_a_server_leaves_out_of_a_union_stays_as_a_guess(app, server):
    write(
        app,
        {
            "app.py": APP.replace("cart: Cart", "cart: Cart | Loan").replace(
                "rate\n", "rate, Loan\n"
            )
        },
    )
    server(answers={TYPED: [LOAN_PAY]})
    build(app)
    at_site = (r for r in export(app) if r.get("kind") == "calls" and r["line"] == 6)
    bases = {edge["to"]: edge["basis"] for edge in at_site}
    assert bases == {"library.py#Cart.pay": "guess", "library.py#Loan.pay": "lsp"}


@pytest.mark.parametrize(
    "locations",
    [[], [("library.py", 3, 1)], [("library.py", 999, 1)], [("dist/library.py", 6, 9)]],
    ids=["none", "no-declaration", "past-the-end", "not-indexed"],
)
def test_an_empty_or_useless_answer_changes_nothing(app, server, locations):
    server(answers=dict.fromkeys([UNTYPED, TYPED, PLAIN], locations))
    assert build(app, lsp_all=True) == []
    assert export(app) == cold_export(app)


def test_a_call_through_an_alias_points_at_the_function(app, server):
    server(answers={ALIASED: [("library.py", 12, 1)]})
    build(app, lsp_all=True)
    assert by_line(app)[8] == ("library.py#rate", "lsp")


def test_answers_outlast_a_restart_and_are_not_asked_for_again(app, server, only_tools):
    server()
    run("build", "--lsp", app)
    assert build(app) == []
    assert by_line(app) == SETTLED
    assert len(pids(only_tools, "ty")) == 1


@pytest.mark.parametrize(
    "edit",
    [
        {"library.py": f"\n\n{LIBRARY}"},
        {"library.py": f"{LIBRARY}def added(): ...\n"},
        {"other.py": PAIR},
        {"app.py": APP},
        {"app.py": f"{APP}\n\ndef added():\n    pass\n"},
        {
            "library.py": f"{LIBRARY}def added(a): ...\n".replace(
                "class Cart:", "class Cart:  # new"
            )
        },
    ],
    ids=["target-moves", "addition", "unrelated-file", "saved-unchanged", "beside-it", "comment"],
)
def test_answers_outlast_a_harmless_edit(app, server, only_tools, edit):
    server()
    build(app)
    assert by_line(write(app, edit)) == SETTLED
    build(app)
    assert opened(only_tools, "ty").count("app.py") == 1 + ("added" in str(edit))


@pytest.mark.parametrize(
    "edit",
    [
        {"app.py": f"{APP}    thing = None\n"},
        {"app.py": f"from other import *\n{APP[:-1]}".replace("\n\n\n", "\n\n")},
        {"pyproject.toml": ""},
        {"library.py": LIBRARY.replace("Loan", "Debt")},
        {"other.py": "class Bill:\n    def pay(self): ...\n"},
    ],
    ids=["own-function", "own-imports", "manifest", "target-renamed", "new-namesake"],
)
def test_an_edit_that_may_change_answers_drops_them_until_the_next_time(app, server, edit):
    server()
    build(app)
    assert export(write(app, edit)) == cold_export(app)
    build(app)
    assert by_line(app)[5][1] == "lsp"


@pytest.mark.parametrize(("edited", "lasts"), [("inner.py", False), ("unused.py", True)])
def test_what_only_a_server_knew_falls_with_anything_upstream(app, server, edited, lasts):
    """The server may have followed `Made` where we cannot."""
    inner = "from library import Cart, Loan\ndef inner():\n    return Loan()\n"
    files = {
        "inner.py": inner,
        "unused.py": inner,
        "pick.py": "from inner import inner\nMade = inner.result + 1\n",
        "app.py": APP.replace("\n\n\n", "\nfrom pick import Made\n\n").replace("thing.", "Made."),
    }
    server()
    build(at_rest(write(app, files)))
    assert by_line(app) == SETTLED
    write(app, {edited: inner.replace("Loan()", "Cart()")})
    assert by_line(app) == (SETTLED if lasts else STATIC)


@pytest.mark.parametrize("fault", ["crash", "hang", "garbage"])
def test_a_failure_leaves_the_static_graph_and_is_told_until_mended(app, server, fault):
    server(fault=fault, after=0)
    env = {"CODEWEFT_SERVER_TIMEOUT": "1"} if fault == "hang" else {}
    done = run("build", "--lsp", "--json", app, env=env)
    [warning] = json.loads(done.stdout)["warnings"]
    assert warning.startswith("ty ")
    assert warning in done.stderr
    assert export(app) == cold_export(app)
    assert problems(app) == [warning]
    server()
    assert build(app) == problems(app) == []
    assert by_line(app) == SETTLED


def test_the_next_server_takes_over_where_one_failed(app, server, only_tools):
    write(app, {"a.py": "def caller(thing):\n    thing.pay()\n"})
    server(fault="crash", at="a.py", words="out of memory")
    server("pyright-langserver", answers={("a.py", 2): [CART_PAY]})
    [warning] = build(app)
    assert "out of memory" in warning
    assert problems(app) == [warning]
    assert by_line(app) == SETTLED
    assert opened(only_tools, "pyright-langserver") == ["a.py"]
    assert ("a.py#caller", "library.py#Cart.pay", "lsp") in calls(app)
    assert len(pids(only_tools, "ty")) == 3


def test_a_server_that_fails_once_is_restarted(app, server):
    server(fault="crash", after=0, lives=1, words="out of memory")
    [warning] = build(app)
    assert warning.endswith("out of memory; it was restarted, and finished")
    assert by_line(app) == SETTLED


def test_a_server_that_keeps_failing_is_left_alone(app, server, only_tools):
    server(fault="crash")
    lsp_sync = sync.LspSync(Index(app))
    for number in range(5):
        write(app, {"other.py": f"x = {number}\n"})
        assert len(lsp_sync.sync(wait=True)) == 1
    assert len(pids(only_tools, "ty")) == 3


def test_a_server_that_failed_goes_last_and_only_after_an_edit(app, server, only_tools):
    server(fault="crash")
    lsp_sync = sync.LspSync(Index(app))
    lsp_sync.sync(wait=True)
    lsp_sync.sync(wait=True)
    server("pyright-langserver")
    write(app, {"other.py": PAIR})
    assert lsp_sync.sync(wait=True) == problems(app) == []
    assert by_line(app) == SETTLED
    assert len(pids(only_tools, "ty")) == 1


def test_a_missing_server_is_told_until_there_is_one(app, server):
    told = run("build", "--lsp", app).stderr
    [problem] = problems(app)
    assert "pip install ty" in problem
    assert problem in told
    server()
    assert build(app) == problems(app) == []


def test_a_language_without_a_server_does_not_hold_up_another(app, server):
    server()
    [warning] = build(write(app, {"main.go": "package main\n"}))
    assert "gopls" in warning
    assert by_line(app) == SETTLED


def test_damage_that_only_settling_meets_is_mended(app, server):
    server()
    os.truncate(next(app.glob(".codeweft/cache/facts-*.db")), 0)
    assert build(app) == []
    assert by_line(app) == SETTLED


def test_a_bad_timeout_is_wrong_usage(app, server):
    server()
    env = {"CODEWEFT_SERVER_TIMEOUT": "soon"}
    assert "CODEWEFT_SERVER_TIMEOUT" in run("build", "--lsp", app, env=env, status=2).stderr


SWAPPED = {
    "library.py": LIBRARY.replace("Cart", "*").replace("Loan", "Cart").replace("*", "Loan"),
}


def edit(root):
    write(root, SWAPPED)


def edit_and_refresh(root):
    at_rest(write(root, SWAPPED))


def edit_and_rebuild(root):
    codeweft.open(write(root, SWAPPED)).build(rebuild=True)


def edit_and_remove_the_cache(root):
    shutil.rmtree(write(root, SWAPPED) / ".codeweft", ignore_errors=True)


def edit_and_undo(root):
    write(write(root, SWAPPED), {"library.py": LIBRARY})


@pytest.mark.parametrize("pause", [0, 999], ids=["writing-each-file", "writing-at-the-end"])
@pytest.mark.parametrize(
    "meddle",
    [edit, edit_and_refresh, edit_and_rebuild, edit_and_remove_the_cache, edit_and_undo],
)
def test_what_a_server_said_while_files_changed_is_not_stored(
    app, server, only_tools, monkeypatch, meddle, pause
):
    def report(progress):
        if progress.stage == "asking ty" and first_time and opened(only_tools, "ty"):
            first_time.clear()
            server(answers={})
            meddle(app)

    first_time = [True]
    monkeypatch.setattr(rounds, "_SECONDS_BETWEEN_WRITES", pause)
    # Only its first answer is this.
    where = {"uri": (app / "library.py").as_uri(), "range": {"start": {"line": 5, "character": 8}}}
    server(answers={}, replies=[{"result": where}])
    assert build(app, report) == []
    assert by_line(app) == STATIC
    assert data("stats", app)["languages"]["python"]["settled"] == 2


def test_a_file_edited_before_its_turn_is_asked_about_as_it_is_now(app, server):
    def report(progress):
        if progress.stage == "starting ty" and (app / "app.py").read_bytes() == APP.encode():
            write(app, {"app.py": f"\n{APP}"})

    server(answers={("app.py", 6): [LOAN_PAY]})
    assert build(app, report) == []
    assert by_line(app) == {line + 1: call for line, call in SETTLED.items()}


def test_endless_edits_end_the_attempt(app, server):
    def report(progress):
        if progress.stage == "asking ty":
            write(app, {"library.py": (app / "library.py").read_bytes() + b"\n"})

    server()
    [warning] = build(app, report)
    assert "kept changing" in warning
    assert by_line(app) == STATIC


def test_the_work_is_left_to_whoever_is_at_it(app, server):
    server()
    lsp_sync = sync.LspSync(Index(app))
    with Index(app).lock("servers"):
        lsp_sync.sync(wait=False)
    assert by_line(app) == STATIC
    lsp_sync.sync(wait=False)
    lsp_sync.rest()
    assert by_line(app) == SETTLED

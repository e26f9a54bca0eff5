"""The driver against a scripted server: its contract with the caller, and every fault."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from codeweft_lsp.client import connection
from codeweft_lsp.client.blocking_client import Document, Location, LspClient, StoppedError
from codeweft_lsp.servers.discovery import Finder
from codeweft_lsp.servers.spec import Setup, Signal
from codeweft_model.errors import ServerError, UsageError
from codeweft_model.positions import Position
from scripted_server import OUTSIDE, pids, received
from support import all_end, posix_only

ANSWERS = {("a.py", 1): [("b.py", 4, 5)]}
FOUND = [Location("b.py", 4, 5)]


def document(sites=1, path="a.py"):
    return Document(path, "python", "f()\n", [Position(1, 1)] * sites)


def collect(program, root, documents, delivered=None, stop=None):
    delivered = [] if delivered is None else delivered
    with closing(LspClient(program, Finder(root), {}, stop)) as server:
        delivered.extend(found for _, found in server.ask(documents))
    return delivered


def awaiting_status(program):
    ready = Signal("status", lambda params: params["ready"])
    return replace(program, server=replace(program.server, ready=ready))


def location(uri="file:///a.py", line=0, character=0):
    return {"uri": uri, "range": {"start": {"line": line, "character": character}}}


def error(code):
    return {"error": {"code": code, "message": "no"}}


def test_each_site_gets_its_own_answer(scripted, root):
    odd = "é #%41 [x].py"
    program = scripted(answers={(odd, 1): [(odd, 2, 3), ("b.py", 7, 1)], (odd, 3): OUTSIDE})
    asked = Document(odd, "python", "f()\ng()\nh()\n", [Position(n, 1) for n in (1, 2, 3)])
    assert collect(program, root, [asked, document(sites=0)]) == [
        [
            [Location(odd, 2, 3), Location("b.py", 7, 1)],
            [],
            [Location(None, 1, 1, Path(os.__file__).as_posix())],
        ],
        [],
    ]


def test_a_name_that_is_not_utf8_is_never_sent(scripted, root):
    program = scripted(fault="crash", after=0)
    assert collect(program, root, [document(sites=2, path="\udcff.py")]) == [[[], []]]


def test_columns_are_sent_in_utf16_units(scripted, root, tools):
    asked = Document("a.py", "python", "\f\n'é😀\u2028'; f()\n", [Position(2, 8)])
    collect(scripted(), root, [asked])
    sent = [m.get("params", {}).get("position") for m in received(tools, "ty")]
    assert {"line": 1, "character": 8} in sent


def test_the_caller_may_have_an_event_loop(scripted, root):
    async def work():
        return collect(scripted(answers=ANSWERS), root, [document()])

    assert asyncio.run(work()) == [[FOUND]]


def test_a_slow_caller_is_not_a_hung_server(scripted, root, monkeypatch):
    def documents():
        yield document()
        time.sleep(2.2)
        yield document()

    monkeypatch.setenv("CODEWEFT_SERVER_TIMEOUT", "2")
    assert collect(scripted(answers=ANSWERS), root, documents()) == [[FOUND], [FOUND]]


def test_a_server_can_be_asked_again_after_a_harvest_is_broken_off(scripted, root):
    with closing(LspClient(scripted(answers=ANSWERS), Finder(root), {})) as server:
        next(server.ask([document(path="b.py"), document(sites=300, path="c.py")]))
        assert [found for _, found in server.ask([document()])] == [[FOUND]]


def test_nothing_is_asked_before_the_server_says_it_is_ready(scripted, root):
    def status(is_ready):
        return {"method": "status", "params": {"ready": is_ready}}

    misshapen = {"method": "status", "params": []}
    chatter = [status(False), misshapen, {"id": 1, "method": "workspace/diagnostic/refresh"}]
    program = scripted(answers=ANSWERS, chatter=chatter, loading=status(True))
    assert collect(awaiting_status(program), root, [document()]) == [[FOUND]]


def test_a_server_that_is_never_ready_meets_a_deadline(scripted, root, monkeypatch):
    monkeypatch.setenv("CODEWEFT_SERVER_TIMEOUT", "1")
    monkeypatch.setattr(connection, "_LOAD_TIMEOUT_FACTOR", 0.5)
    with pytest.raises(ServerError, match="ty was not ready after"):
        collect(awaiting_status(scripted()), root, [document()])


@pytest.mark.parametrize("when", [{}, {"after": 0}], ids=["starting", "asking"])
def test_stop_interrupts_a_hung_server(scripted, root, when):
    stop = threading.Event()
    threading.Timer(0.4, stop.set).start()
    with pytest.raises(StoppedError):
        collect(scripted(fault="hang", **when), root, [document()], stop=stop)


@pytest.mark.parametrize("failure", [OSError("disk full"), KeyboardInterrupt()])
def test_the_callers_exceptions_come_back_unwrapped(scripted, root, failure):
    def fail(*_):
        raise failure

    with pytest.raises(type(failure)) as raised:
        collect(scripted(), root, map(fail, [1]))
    assert raised.value is failure


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "ty exited with status 3; stderr: out of cheese$"),
        ("truncate", "ty exited with status 3; stderr: out of cheese$"),
        ("refuse", "ty did not start: no toolchain"),
        ("garbage", "ty broke the protocol"),
        ("huge", "ty broke the protocol"),
    ],
)
def test_a_fault_at_the_start(scripted, root, fault, message):
    program = scripted(fault=fault, words="loading\n\x1b[31mout of\tcheese\x1b[0m\n\n")
    with pytest.raises(ServerError, match=message):
        collect(program, root, [document()])


def test_a_program_that_cannot_be_run(scripted, root):
    program = scripted()
    program.executable.unlink()
    with pytest.raises(ServerError, match="cannot run"):
        collect(program, root, [document()])


def test_a_crash_keeps_what_was_delivered_and_names_its_cause(scripted, root):
    trace = "panic: nil map\n" + "\tat somewhere\n" * 50 + "goodbye"
    program, delivered = scripted(answers=ANSWERS, fault="crash", after=5, words=trace), []
    with pytest.raises(ServerError, match=r"stderr: panic: nil map \.\.\. goodbye$"):
        collect(program, root, [document(), document(sites=500)], delivered)
    assert delivered == [[FOUND]]


@pytest.mark.parametrize("script", [{"fault": "hang"}, {"fault": "deaf", "after": 0}])
def test_a_hang_meets_the_deadline(scripted, root, monkeypatch, script):
    monkeypatch.setenv("CODEWEFT_SERVER_TIMEOUT", "0.5")
    long_name = "a" * 5000  # so that the requests overfill the pipe
    with pytest.raises(ServerError, match=r"ty did not answer for 0\.5 s"):
        collect(scripted(**script), root, [document(sites=500, path=long_name)])


@pytest.mark.parametrize("timeout", ["soon", "0", "nan"])
def test_a_bad_timeout_is_named(scripted, root, monkeypatch, timeout):
    monkeypatch.setenv("CODEWEFT_SERVER_TIMEOUT", timeout)
    with pytest.raises(UsageError, match="CODEWEFT_SERVER_TIMEOUT"):
        collect(scripted(), root, [document()])


def test_a_flood_on_stderr_is_drained(scripted, root):
    program = scripted(answers=ANSWERS, flood=3_000_000)
    assert collect(program, root, [document(sites=3)]) == [[FOUND] * 3]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("babble", "ty flooded stderr; stderr: no"),
        ("nonsense", "ty sent a malformed reply: 'over there'"),
        # On Windows, an allocation past the limit fails instead.
        pytest.param(
            "swell", "ty exceeded the memory limit, .*; stderr: out of cheese", marks=posix_only
        ),
    ],
)
def test_a_fault_while_it_is_being_asked(scripted, root, tools, monkeypatch, fault, message):
    monkeypatch.setenv("CODEWEFT_SERVER_MEMORY", "100")
    program = scripted(answers=ANSWERS, fault=fault, after=1, words="out of cheese\n")
    delivered = []
    with pytest.raises(ServerError, match=message):
        collect(program, root, [document(), document(sites=3)], delivered)
    assert delivered == [[FOUND]]
    assert all_end(pids(tools, "ty"))


def test_a_little_nonsense_and_errors_are_no_answer(scripted, root):
    positions = [location(line=line) for line in (-1, "3", 1.5, True, None, 2**70)]
    results = [7, "here", {}, [None, []], location(uri=5), location(uri="a.py"), *positions]
    replies = [error(-32603), *({"result": result} for result in results)]
    program = scripted(answers=ANSWERS, replies=replies)
    [answers] = collect(program, root, [document(sites=len(replies) + 20)])
    assert answers == [None] * len(replies) + [FOUND] * 20


@pytest.mark.parametrize(("refusals", "answer"), [(1, FOUND), (100, None)])
def test_what_the_server_broke_off_is_retried_but_not_for_ever(
    scripted, root, monkeypatch, refusals, answer
):
    monkeypatch.setattr("codeweft_lsp.client.connection._RETRY_DELAYS", (0,) * 5)
    broken_off = [error(-32800), error(-32801), error(-32802)]
    program = scripted(answers=ANSWERS, replies=broken_off * refusals)
    assert collect(program, root, [document()]) == [[answer]]


def test_the_servers_own_requests_are_answered(scripted, root, tools):
    items = [{"section": "ty.diagnosticMode"}, {"section": "no.such.thing"}]
    chatter = [
        {"id": 1, "method": "workspace/configuration", "params": {"items": items}},
        {"id": 2, "method": "workspace/diagnostic/refresh"},
        {"id": 3, "method": "workspace/applyEdit", "params": {}},
        {"method": "$/cancelRequest", "params": {"id": 3}},
        {"id": 4, "method": "workspace/workspaceFolders"},
    ]
    collect(scripted(chatter=chatter), root, [document(), document()])
    replies = {m["id"]: m for m in received(tools, "ty") if "id" in m and "method" not in m}
    assert replies[1]["result"] == ["off", None]
    assert replies[2]["result"] is None
    assert replies[3]["error"]["code"] == -32601
    assert [folder["uri"] for folder in replies[4]["result"]] == [root.resolve().as_uri()]


def test_a_server_is_told_to_shut_down_and_exit(scripted, root, tools):
    collect(scripted(), root, [document()])
    last = [(m["method"], "params" in m) for m in received(tools, "ty")[-2:]]
    assert last == [("shutdown", False), ("exit", False)]


def test_a_file_has_the_settings_of_the_nearest_folder(scripted, root, tools):
    folders = [root.resolve(), root.resolve() / "inner"]
    items = [{"scopeUri": (folders[1] / "a.py").as_uri()}, {"scopeUri": "untitled:1"}]
    request = {"id": 1, "method": "workspace/configuration", "params": {"items": items}}
    program = scripted(chatter=[request])
    setup = Setup(folders=folders, settings=lambda folder: {"of": folder.name})
    program = replace(program, server=replace(program.server, setup=lambda scope: setup))
    collect(program, root, [document(), document()])
    [reply] = (m for m in received(tools, "ty") if m.get("id") == 1)
    assert reply["result"] == [{"of": "inner"}, {"of": folders[0].name}]


def test_nothing_reaches_our_streams(scripted, root):
    scripted(fault="garbage", after=1, words="oops", chatter=[{"method": "unheard/of"}])
    code = """if True:
        import contextlib, logging, pathlib, sys
        from codeweft_lsp.servers.discovery import Finder
        from codeweft_lsp.client.blocking_client import Document, LspClient
        from codeweft_model.errors import ServerError
        from codeweft_model.positions import Position
        logging.basicConfig(level=logging.INFO)
        finder = Finder(pathlib.Path.cwd())
        asked = Document("a.py", "python", "f()", [Position(1, 1)] * 200)
        server = LspClient(finder.installed("python")[0], finder, {})
        with contextlib.suppress(ServerError), contextlib.closing(server):
            print(*server.ask([asked]))
        print(sys.stdin.read(), end="")
    """
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, cwd=root, input=b"ours", capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"ours", b"")

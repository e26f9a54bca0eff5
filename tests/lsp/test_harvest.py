"""The driver against a scripted server: its contract with the caller, and every fault."""

import asyncio
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from codeweft_lsp.harvest import Document, Location, harvest
from codeweft_model.errors import ServerError, UsageError
from codeweft_model.positions import Position
from scripted_server import OUTSIDE, received

ANSWERS = {("a.py", 1): [("b.py", 4, 5)]}
FOUND = [Location("b.py", 4, 5)]


def document(sites=1, path="a.py"):
    return Document(path, "python", "f()\n", [Position(1, 1)] * sites)


def collect(program, root, documents, delivered=None, **options):
    delivered = [] if delivered is None else delivered
    harvest(program, root, documents, lambda _, found: not delivered.append(found), **options)
    return delivered


def location(uri="file:///a.py", line=0, character=0):
    return {"uri": uri, "range": {"start": {"line": line, "character": character}}}


def error(code):
    return {"error": {"code": code, "message": "no"}}


def test_each_site_gets_its_own_answer(scripted, root):
    odd = "é #%41 [x].py"
    program = scripted(answers={(odd, 1): [(odd, 2, 3), ("b.py", 7, 1)], (odd, 3): OUTSIDE})
    asked = Document(odd, "python", "f()\ng()\nh()\n", [Position(n, 1) for n in (1, 2, 3)])
    assert collect(program, root, [asked, document(sites=0)]) == [
        [[Location(odd, 2, 3), Location("b.py", 7, 1)], [], [Location(None, 1, 1)]],
        [],
    ]


def test_a_name_that_is_not_utf8_is_never_sent(scripted, root):
    program = scripted(fault="crash", after=0)
    assert collect(program, root, [document(sites=2, path="\udcff.py")]) == [[[], []]]


def test_columns_are_sent_in_utf16_units(scripted, root, tools):
    asked = Document("a.py", "python", "\f\n'é😀\u2028'; f()\n", [Position(2, 8)])
    collect(scripted(), root, [asked])
    sent = [m["params"].get("position") for m in received(tools, "ty")]
    assert {"line": 1, "character": 8} in sent


def test_callbacks_run_on_the_calling_thread(scripted, root):
    program, threads = scripted(), set()

    def documents():
        threads.add(threading.current_thread())
        yield document()

    def work():
        harvest(program, root, documents(), lambda *_: threads.add(threading.current_thread()))
        return threading.current_thread()

    with ThreadPoolExecutor() as pool:
        assert {pool.submit(work).result()} == threads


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


def test_deliver_can_end_the_harvest(scripted, root):
    documents = iter([document(), document(path="later.py")])
    harvest(scripted(), root, documents, lambda *_: False)
    assert next(documents).path == "later.py"


@pytest.mark.parametrize("when", [{}, {"after": 0}], ids=["starting", "asking"])
def test_stop_interrupts_a_hung_server(scripted, root, when):
    stop = threading.Event()
    threading.Timer(0.4, stop.set).start()
    assert collect(scripted(fault="hang", **when), root, [document()], stop=stop) == []


@pytest.mark.parametrize("failure", [OSError("disk full"), KeyboardInterrupt()])
def test_the_callers_exceptions_come_back_unwrapped(scripted, root, failure):
    def fail(*_):
        raise failure

    for documents, deliver in [([document()], fail), (map(fail, [1]), print)]:
        with pytest.raises(type(failure)) as raised:
            harvest(scripted(), root, documents, deliver)
        assert raised.value is failure


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "ty exited with status 3; its last words: out of cheese$"),
        ("truncate", "ty exited with status 3; its last words: out of cheese$"),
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
    with pytest.raises(ServerError, match=r"last words: panic: nil map \.\.\. goodbye$"):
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


def test_nonsense_and_errors_are_no_answer(scripted, root):
    positions = [location(line=line) for line in (-1, "3", 1.5, True, None, 2**70)]
    results = [7, "here", {}, [None, []], location(uri=5), location(uri="a.py"), *positions]
    replies = [error(-32603), *({"result": result} for result in results)]
    program = scripted(answers=ANSWERS, replies=replies)
    [answers] = collect(program, root, [document(sites=len(replies) + 1)])
    assert answers == [[]] * len(replies) + [FOUND]


@pytest.mark.parametrize(("refusals", "answer"), [(3, FOUND), (100, [])])
def test_content_modified_is_retried_but_not_for_ever(scripted, root, refusals, answer):
    program = scripted(answers=ANSWERS, replies=[error(-32801)] * refusals)
    assert collect(program, root, [document()]) == [[answer]]


def test_the_servers_own_requests_are_answered(scripted, root, tools):
    items = [{"section": "ty.diagnosticMode"}, {"section": "no.such.thing"}]
    chatter = [
        {"id": 1, "method": "workspace/configuration", "params": {"items": items}},
        {"id": 2, "method": "workspace/diagnostic/refresh"},
        {"id": 3, "method": "workspace/applyEdit", "params": {}},
        {"method": "$/cancelRequest", "params": {"id": 3}},
    ]
    collect(scripted(chatter=chatter), root, [document(), document()])
    replies = {m["id"]: m for m in received(tools, "ty") if "method" not in m}
    assert replies[1]["result"] == ["off", None]
    assert replies[2]["result"] is None
    assert replies[3]["error"]["code"] == -32601


def test_nothing_reaches_our_streams(scripted, root):
    scripted(fault="garbage", after=1, words="oops", chatter=[{"method": "unheard/of"}])
    code = """if True:
        import contextlib, logging, pathlib, sys
        from codeweft_lsp.discovery import installed
        from codeweft_lsp.harvest import Document, harvest
        from codeweft_model.errors import ServerError
        from codeweft_model.positions import Position
        logging.basicConfig(level=logging.INFO)
        root = pathlib.Path.cwd()
        asked = Document("a.py", "python", "f()", [Position(1, 1)] * 200)
        with contextlib.suppress(ServerError):
            harvest(installed("python", root)[0], root, [asked], print)
        print(sys.stdin.read(), end="")
    """
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, cwd=root, input=b"ours", capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"ours", b"")

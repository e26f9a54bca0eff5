"""A language server that does as a test tells it, faults included. Standard library only.

`install(folder, "ty", **script)` puts one in `folder`, for a test to put on PATH. The script:

answers   {(file, line): [(file, line, column), ...] or OUTSIDE}. Files are relative to the root,
          and lines and columns count from 1. Any other site gets no answer.
silent    Whether it names nothing for those. Otherwise it names the root folder,
          which is no declaration but shows that it works.
implementations   The same, for requests for implementations.
replies   Whole replies, such as {"result": 7} or {"error": {...}}, for the first requests for a
          definition, in order.
fault     "crash", "hang", "deaf" (stops reading too), "garbage", "truncate", "huge", "refuse",
          "nonsense", "babble" (on stderr, without end) or "swell" (takes 200 MiB, and hangs).
after     How many requests for a definition it answers before the fault. Without this, the fault
          comes at `initialize`.
at        The only file at which the fault comes.
lives     How many of its runs have the fault. Without this, all.
words     What it writes to stderr just before the fault.
flood     How many bytes it writes to stderr before each reply.
chatter   Messages that it sends once initialized.
loading   A message that says it is ready. It sends this once its chatter has had a reply, and
          has no answers until then.
gate      A file that must exist before it answers `initialize`.
child     Whether it starts a child. Both then ignore SIGTERM and the end of their input.
version   What `--version` prints.

`received(folder, "ty")` returns its arguments and the messages it has read,
and `pids(folder, "ty")` its processes.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

OUTSIDE = "outside"

_LINGER_SECONDS = 120  # so that even a failed test leaves nothing behind for long
_TABLES = {"textDocument/definition": "answers", "textDocument/implementation": "implementations"}
_BROKEN_OUTPUT = {
    "garbage": b"Content-Length: 9\r\n\r\nnot json!",
    "huge": b"Content-Length: 99999999999\r\n\r\n",
}


def install(folder, program_name, **script):
    """Returns the path of the program."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for table in _TABLES.values():
        script[table] = [[*site, targets] for site, targets in script.get(table, {}).items()]
    script_path = folder / f"{program_name}.json"
    script_path.write_text(json.dumps(script), encoding="utf-8")
    command = [sys.executable, "-I", "-S", __file__, str(script_path)]
    if sys.platform == "win32":
        program = folder / f"{program_name}.cmd"
        program.write_text(f"@{subprocess.list2cmdline(command)} %*\n", encoding="utf-8")
    else:
        program = folder / program_name
        program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
        program.chmod(0o755)
    return program


def received(folder, program_name):
    return _records(Path(folder) / f"{program_name}.received")


def opened(folder, program_name):
    """The names of the files that it was given, in order."""
    openings = (
        m for m in received(folder, program_name) if m.get("method", "").endswith("didOpen")
    )
    return [m["params"]["textDocument"]["uri"].rpartition("/")[2] for m in openings]


def asked(folder, program_name):
    """The sites that it was asked about, as (file name, line)."""
    every = received(folder, program_name)
    questions = (m["params"] for m in every if m.get("method") == "textDocument/definition")
    return [
        (each["textDocument"]["uri"].rpartition("/")[2], each["position"]["line"] + 1)
        for each in questions
    ]


def pids(folder, program_name):
    return _records(Path(folder) / f"{program_name}.pids")


def _records(path):
    lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def _record(path, value):
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(value) + "\n")


def _messages():
    length = 0
    while header := sys.stdin.buffer.readline():
        if header.startswith(b"Content-Length:"):
            length = int(header.split(b":")[1])
        elif not header.strip():
            yield json.loads(sys.stdin.buffer.read(length))


def _write(stream, data):
    stream.buffer.write(data)
    stream.buffer.flush()


def _send(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    _write(sys.stdout, b"content-length:%d\r\n\r\n%s" % (len(body), body))


def _misbehave(script, request):
    _write(sys.stderr, script.get("words", "").encode())
    match script["fault"]:
        case "crash":
            os._exit(3)
        case "truncate":
            _write(sys.stdout, b'Content-Length: 100\r\n\r\n{"jsonrpc"')
            os._exit(3)
        case "deaf":
            time.sleep(_LINGER_SECONDS)
        case "swell":
            script["ballast"] = b"x" * (200 << 20)
            time.sleep(_LINGER_SECONDS)
        case "babble":
            while True:
                _write(sys.stderr, b"noise\n" * 10_000)
        case "nonsense":
            _send({"id": request["id"], "result": "over there"})
        case "refuse":
            _send({"id": request["id"], "error": {"code": -32603, "message": "no toolchain"}})
        case "garbage" | "huge" as fault:
            _write(sys.stdout, _BROKEN_OUTPUT[fault])


def _locations(table, root_uri, params):
    def uri(file):
        return f"{root_uri}/{quote(file)}"

    def location(target_uri, line, column):
        start = {"line": line - 1, "character": column - 1}
        return {"uri": target_uri, "range": {"start": start, "end": start}}

    site = params["textDocument"]["uri"], params["position"]["line"] + 1
    for file, line, targets in table:
        if (uri(file), line) == site:
            if targets == OUTSIDE:
                return [location(Path(os.__file__).as_uri(), 1, 1)]
            return [location(uri(target), *position) for target, *position in targets]
    return None


def _is_due(script, count, params):
    if "fault" not in script:
        return False
    if "at" in script:
        return params.get("textDocument", {}).get("uri", "").endswith(f"/{script['at']}")
    return count > script.get("after", -1)


def _serve(script_path, script):
    count, root_uri, replies = 0, "", script.get("replies", [])
    for message in _messages():
        _record(script_path.with_suffix(".received"), message)
        method = message.get("method")
        if method == "initialized":
            for remark in script.get("chatter", []):
                _send(remark)
        if method is None and "loading" in script:
            _send(script.pop("loading"))
        if method == "shutdown" and "fault" not in script:
            _send({"id": message["id"], "result": None})
        if method == "exit":
            break
        if method not in ("initialize", *_TABLES):
            continue
        count += method != "initialize"
        _write(sys.stderr, b"noise\n" * (script.get("flood", 0) // 6))
        if _is_due(script, count, message["params"]):
            _misbehave(script, message)
        elif method == "initialize":
            root_uri = message["params"]["rootUri"]
            while "gate" in script and not os.path.exists(script["gate"]):
                time.sleep(0.02)
            offered = {"definitionProvider": True, "implementationProvider": {}}
            _send({"id": message["id"], "result": {"capabilities": offered}})
        elif replies:
            _send({"id": message["id"], **replies.pop(0)})
        else:
            table = [] if "loading" in script else script[_TABLES[method]]
            found = _locations(table, root_uri, message["params"])
            if found is None and not script.get("silent"):
                found = [{"uri": root_uri, "range": {"start": {"line": 0, "character": 0}}}]
            _send({"id": message["id"], "result": found})


def _main(script_path, *arguments):
    script = json.loads(script_path.read_text(encoding="utf-8"))
    if "--version" in arguments:
        print(script.get("version", "Version 7.0.0"))
        return
    _record(script_path.with_suffix(".pids"), os.getpid())
    _record(script_path.with_suffix(".received"), {"arguments": arguments})
    if len(_records(script_path.with_suffix(".pids"))) > script.get("lives", sys.maxsize):
        del script["fault"]
    if script.get("child"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sleep = f"import time; time.sleep({_LINGER_SECONDS})"
        child = subprocess.Popen([sys.executable, "-I", "-S", "-c", sleep])
        _record(script_path.with_suffix(".pids"), child.pid)
    _serve(script_path, script)
    if script.get("child"):
        time.sleep(_LINGER_SECONDS)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), *sys.argv[2:])

"""No server outlives us, even one that ignores SIGTERM and the end of its input."""

import os
import signal
import subprocess
import sys

import pytest

from scripted_server import pids
from support import all_end, eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

OWNER = """
import contextlib, os, pathlib, signal, sys
from codeweft_lsp.servers.discovery import Finder
from codeweft_lsp.client.blocking_client import Document, LspClient
from codeweft_model.positions import Position

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
finder = Finder(pathlib.Path.cwd())
asked = Document("a.py", "python", "f()", [Position(1, 1)])
with contextlib.closing(LspClient(finder.installed("python")[0], finder, {})) as server:
    for _ in server.ask([asked]):
        eval(sys.argv[1])
"""


@pytest.mark.parametrize(
    ("ending", "script", "status"),
    [
        ("True", {}, 0),
        ("1 / 0", {}, 1),
        ("True", {"fault": "crash"}, 1),
        ("os._exit(5)", {}, 5),
        ("os.kill(os.getpid(), signal.SIGKILL)", {}, -9),
        ("os.killpg(os.getpid(), signal.SIGKILL)", {}, -9),
        ("os.killpg(os.getpid(), signal.SIGINT)", {}, -signal.SIGINT),
    ],
)
def test_nothing_is_left(scripted, root, tools, tmp_path, ending, script, status):
    scripted(child=True, **script)
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    owner = subprocess.run(
        [sys.executable, "-c", OWNER, ending],
        cwd=root,
        env={**os.environ, "TMPDIR": str(temporary)},
        capture_output=True,
        start_new_session=True,
        check=False,
    )
    assert owner.returncode == status, owner.stderr
    server, child = pids(tools, "ty")
    assert all_end([server, child])
    assert eventually(lambda: not any(temporary.iterdir()))

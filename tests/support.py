"""Making repositories, running the command, and reading what it says."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time

import psutil
import pytest
from click.testing import CliRunner

from codeweft.cli.group import codeweft
from codeweft.index.index import Index

COMMAND = shutil.which("codeweft", path=sysconfig.get_path("scripts"))
PATIENCE = 60  # seconds; only a test that is about to fail waits this long
NOT_INSTALLED = "not installed: "

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files or signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": 'def add_tax(amount):\n    """Add sales tax."""\n    return amount * 1.2\n',
    "shop/cart.py": """\
from shop.prices import add_tax


class Cart:
    def total(self):
        return add_tax(10)
""",
    "shop/main.py": """\
from shop.cart import Cart


def main():
    print(Cart().total())


if __name__ == "__main__":
    main()
""",
}
PAIR = "def helper():\n    pass\n\n\ndef caller():\n    helper()\n"


def require(*names):
    """The first of these programs on PATH. Without one the test is skipped, or fails under CI."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return missing(names[0])


def missing(name, optional=False):
    is_required = os.environ.get("CI") == "true" and not optional
    return (pytest.fail if is_required else pytest.skip)(f"{NOT_INSTALLED}{name}")


def chain(count):
    """Files that each call the one before. A few hundred are enough to need workers."""
    text = "from m{0} import f{0}\n\n\ndef f{1}():\n    f{0}()\n"
    return {f"m{n}.py": text.format((n - 1) % count, n) for n in range(count)}


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def git(root, *arguments):
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    command = [require("git"), *author, *map(str, arguments)]
    return os.fsdecode(subprocess.run(command, cwd=root, check=True, capture_output=True).stdout)


def commit(root, files):
    write(root, files)
    git(root, "init")
    git(root, "add", "--force", "--", *files)
    git(root, "commit", "-m", "Add files")
    return root


def start(*arguments, env=None, program=(COMMAND,), **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*program, *map(str, arguments)]
    environment = os.environ | (env or {})
    return subprocess.Popen(command, env=environment, encoding="utf-8", **pipes | options)


def finish(process, status=0, stdin=None):
    with process:
        try:
            stdout, stderr = process.communicate(stdin, PATIENCE)
        finally:
            process.kill()
    assert process.returncode == status, stderr
    for sign_of_a_crash in ("Traceback", "Exception ignored", "CODEWEFT_DEBUG"):
        assert sign_of_a_crash not in (stderr or "")
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def run(*arguments, status=0, stdin=None, **options):
    """Run the installed command, which must exit with `status`, and without a crash."""
    return finish(start(*arguments, **options), status, stdin)


def printed(*arguments, stdin=None):
    """What a command prints. It runs in this process, which is quicker."""
    result = CliRunner().invoke(codeweft, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def data(command, *arguments):
    return json.loads(printed(command, "--json", *arguments))


def export(root, *flags):
    return [json.loads(line) for line in printed("export", root, *flags).splitlines()]


def cold_export(root):
    twin = root.with_name(f"twin-{time.time_ns()}")
    return export(shutil.copytree(root, twin, ignore=shutil.ignore_patterns(".codeweft")))


def indexed(root, *flags):
    return {record["id"] for record in export(root, *flags) if record.get("kind") == "file"}


def calls(root):
    """The calls that are more than a guess, as (from, to, basis)."""
    edges = (record for record in export(root) if record.get("kind") == "calls")
    return {(e["from"], e["to"], e["basis"]) for e in edges if e["basis"] != "guess"}


def asking(request, **more):
    """The tool's arguments."""
    draft = {"reason": "It is the smallest.", "type": "lookup"}
    question = "How is the total of a cart worked out?"
    return {"question": question, "draft": draft, "review": "Yes.", "request": request, **more}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def at_rest(root):
    """Refresh until the index trusts every timestamp. Until then it would notice any change."""

    def is_quiet():
        reports = []
        Index(root, reports.append).refresh()
        return not reports

    assert eventually(is_quiet)
    return root


def is_running(pid):
    try:
        # In a container, nothing may ever reap an orphan.
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def all_end(pids):
    return eventually(lambda: not any(map(is_running, pids)))


# Code for the `prelude` fixture.

# A job in the background inherits a SIGINT that is ignored.
INTERRUPTIBLE = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"

# Permissions bind even root once it has no capabilities, and cannot get them back.
UNPRIVILEGED = """
import ctypes, os
if os.geteuid() == 0:
    libc, NO_NEW_PRIVS, VERSION_3 = ctypes.CDLL(None), 38, 0x20080522
    assert libc.prctl(NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    assert libc.capset((ctypes.c_uint32 * 2)(VERSION_3, 0), (ctypes.c_uint32 * 6)()) == 0
"""


def on_opening(name, statement):
    return f"""
import os, shutil, sys, time
def hook(event, arguments):
    if event == "open" and os.path.basename(str(arguments[0])) == {name!r}:
        {statement}
sys.addaudithook(hook)
"""


class Gate:
    """Holds up whoever opens a file of some name, until the test lets them go."""

    def __init__(self, folder, name):
        self._reached, self._opened = folder / "gate-reached", folder / "gate-opened"
        is_shut = f"not os.path.exists({str(self._opened)!r}) and time.time() < end"
        self.code = on_opening(
            name,
            f"open({str(self._reached)!r}, 'w').close(); end = time.time() + {2 * PATIENCE}\n"
            f"        while {is_shut}: time.sleep(0.02)",
        )

    def is_reached(self):
        return eventually(self._reached.exists)

    def open(self):
        self._opened.touch()

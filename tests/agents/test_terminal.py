"""The picker, colour and completion, through a real terminal and a real shell."""

import os
import re
import select
from contextlib import suppress

import pytest

from support import PATIENCE, contents, posix_only, printed, require, run, start

pytestmark = posix_only

QUESTION = b"Wire which?"


def converse(root, *answers, env=None, status=0):
    """All that `init` shows, given an answer to each of its questions."""
    ours, theirs = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = {"TERM": "xterm-256color"} | (env or {})
    shown, asked = b"", 0
    with start("init", root, env=env, **streams) as process, open(ours, "r+b", 0) as terminal:
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end is closed
            while select.select([terminal], [], [], PATIENCE)[0] and (more := terminal.read(4096)):
                shown += more
                if shown.count(QUESTION) > asked and shown.endswith(b"]: "):
                    terminal.write(answers[asked].encode())
                    asked += 1
        assert process.wait(PATIENCE) == status
    return shown.decode()


def test_enter_wires_what_is_detected_and_builds(shop, home):
    (home / ".cursor").mkdir()
    picker, _, rest = converse(shop, "\n").partition(QUESTION.decode())
    assert ("Cursor\x1b[32m  detected" in picker, picker.count("detected")) == (True, 1)
    assert (".cursor/mcp.json" in picker, "~/.adal/settings.json" in picker) == (True, True)
    assert "files indexed" in rest
    assert sorted(os.listdir(shop)) == [".codeweft", ".cursor", "shop"]


def test_a_wrong_answer_is_asked_again_and_no_color_means_none(shop):
    shown = converse(shop, "99\n", "1, kiro\n", env={"NO_COLOR": "1"})
    assert "there is no agent '99'" in shown
    assert not re.search(r"\x1b\[[\d;]*[349]\d(;[\d;]*)?m", shown)
    assert sorted(os.listdir(shop)) == [".claude", ".codeweft", ".kiro", ".mcp.json", "shop"]


@pytest.mark.parametrize(("answer", "status"), [("none\n", 0), ("\x04", 1)])
def test_leaving_the_picker_writes_nothing(shop, tmp_path, answer, status):
    before = contents(tmp_path)
    converse(shop, answer, status=status)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("unin", "uninstall"),
        ("init --no-ho", "--no-hooks"),
        ("init --agents kiro,cu", "kiro,cursor"),
    ],
)
def test_bash_completes(line, offered):
    script = """eval "$(codeweft completion bash)"; COMP_WORDS=(codeweft "$@"); COMP_CWORD=$#
        _codeweft_completion codeweft; echo "${COMPREPLY[@]}" """
    assert (
        run("-c", script, "-", *line.split(), program=[require("bash")]).stdout.strip() == offered
    )


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_their_script(shell):
    assert f"_CODEWEFT_COMPLETE={shell}_complete" in printed("completion", shell)

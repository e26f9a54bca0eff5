"""What the model receives inside real coding agents. The test command installs them."""

import pytest

from real_hosts import HOSTS, converse, edit
from scripted_agent import Call, tools_of
from support import SHOP, asking, commit, git, posix_only, printed

pytestmark = posix_only

PROMPT = "Why does `add_tax` return too much?"
RENAME = ("def add_tax(amount):", "def with_tax(amount):")
MAP, GUIDE = "codeweft has a graph of this repository", "## codeweft"


def callers_of(name):
    request = {"type": "trace", "from": name, "direction": "reverse"}
    return Call("inspect_code_graph", asking(request))


def wired(root, host):
    printed("init", commit(root, SHOP), "--agents", host)
    git(root, "add", "--all")
    git(root, "commit", "-m", "Set up codeweft")
    return root


@pytest.mark.parametrize("host", HOSTS)
def test_the_model_gets_the_tool_the_guide_the_hooks_and_a_reply(host, root, home):
    script = [callers_of("add_tax"), *edit(host, wired(root, host) / "shop/prices.py", *RENAME)]
    (body, first), (_, second), *_, (_, last) = converse(host, home, root, PROMPT, script)
    assert any(name.endswith("inspect_code_graph") for name, _ in tools_of(body))
    assert GUIDE in first
    assert first.count(MAP) == 1
    assert "add_tax  shop/prices.py:1" in first
    assert "callers of add_tax" in second
    assert "codeweft: broken" not in second
    assert last.count("codeweft: broken") == 1


def test_claude_code_from_a_subfolder(root, home):
    wired(root, "claude")
    assert "settings.local.json" not in git(root, "ls-files")
    script = [callers_of("add_tax")]
    (_, first), (_, second) = converse("claude", home, root, PROMPT, script, cwd=root / "shop")
    assert MAP in first
    assert "callers of add_tax" in second


def test_claude_code_in_a_new_worktree_and_in_a_subagent(root, home):
    worktree = wired(root, "claude") / ".claude/worktrees/next"
    task = {"description": "Look", "prompt": "Look around.", "subagent_type": "Explore"}
    script = [
        Call("Agent", task | {"run_in_background": False}),
        None,
        Call("ToolSearch", {"query": "select:EnterWorktree"}),
        Call("EnterWorktree", {"name": "next"}),
        *edit("claude", worktree / "shop/prices.py", *RENAME),
        callers_of("with_tax"),
    ]
    _, (_, subagent), *_, (_, last) = converse("claude", home, root, PROMPT, script)
    assert PROMPT not in subagent
    assert (GUIDE in subagent, MAP in subagent) == (True, True)
    assert "codeweft: broken" in last
    assert "callers of with_tax" in last

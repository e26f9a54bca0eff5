"""The Claude Code plugin, the pre-commit hook and the GitHub Action, as the repository has them."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from codeweft.agents.install.hosts import HOSTS
from codeweft.agents.install.plan import planned_entries
from real_hosts import converse, run_host
from scripted_agent import Call
from support import SHOP, asking, commit, git, posix_only, printed, require, run, write

PROJECT = Path(__file__).parents[2]
BREAKING = {"shop/prices.py": "def with_tax(amount):\n    return amount\n"}


def test_the_plugin_has_the_hooks_that_init_writes(root):
    hooks = json.loads((PROJECT / "integrations/claude-code/hooks/hooks.json").read_bytes())
    planned = [
        each.entry for each in planned_entries(HOSTS["claude"], root) if each.part == "hooks"
    ]
    assert all(entry.value in hooks["hooks"][entry.keys[1]] for entry in planned)


@posix_only
def test_the_plugin_installs_and_reaches_the_model(root, home):
    printed("build", commit(root, SHOP))
    for words in (["marketplace", "add", str(PROJECT)], ["install", "codeweft@codeweft"]):
        run_host("claude", home, ["plugin", *words], root)
    call = Call("inspect_code_graph", asking({"type": "details", "handles": ["add_tax"]}))
    flags = ["--allowedTools", "mcp__plugin_codeweft_codeweft__inspect_code_graph"]
    (_, first), (_, second) = converse("claude", home, root, "Go on.", [call], flags=flags)
    assert "## codeweft" in first
    assert "codeweft has a graph" in first
    assert "Add sales tax." in second


def test_pre_commit_refuses_a_breaking_commit(root):
    [hook] = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_bytes())
    # The installed command stands in for the environment that pre-commit would download.
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    commit(root, SHOP | {".pre-commit-config.yaml": json.dumps(config)})
    program = (sys.executable, "-m", "pre_commit")
    run("validate-manifest", PROJECT / ".pre-commit-hooks.yaml", program=program)
    git(write(root, {"shop/new.py": "def unused(): ...\n"}), "add", "--all")
    run("run", program=program, cwd=root)
    git(write(root, BREAKING), "add", "--all")
    assert "shop/cart.py:6" in run("run", program=program, cwd=root, status=1).stdout


class Comments(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.comments).encode())

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.writes.append((self.command, self.path))
        self.server.comments = [{"id": 9, "user": {"type": "Bot"}} | body]
        self.do_GET()

    do_PATCH = do_POST  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def github():
    with HTTPServer(("127.0.0.1", 0), Comments) as server:
        server.comments, server.writes = [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@posix_only
def test_the_action_keeps_one_comment_and_can_gate(root, tmp_path, github):
    steps = yaml.safe_load((PROJECT / "action.yml").read_bytes())["runs"]["steps"]
    assert not any("${{" in step["run"] for step in steps), "no input may reach a shell"
    (tmp_path / "codeweft").symlink_to(sys.prefix)
    base = git(commit(root, SHOP), "rev-parse", "HEAD").strip()
    commit(root, BREAKING | {"httpx2.py": "raise SystemExit('it was imported')\n"})
    env = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(PROJECT),
        "GITHUB_API_URL": f"http://127.0.0.1:{github.server_port}",
        "GITHUB_REPOSITORY": "team/shop",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "NO_PROXY": "127.0.0.1",
        "INPUT_BASE": base,
        "INPUT_TOKEN": "token",
        "PULL_REQUEST": "7",
    }
    step = {"program": [require("bash"), "-e", "-c"], "cwd": root}
    run(steps[-1]["run"], env=env, **step)
    run(steps[-1]["run"], env=env | {"INPUT_FAIL_ON": "broken"}, status=1, **step)
    issues = "/repos/team/shop/issues"
    assert github.writes == [("POST", f"{issues}/7/comments"), ("PATCH", f"{issues}/comments/9")]
    assert "shop/cart.py" in github.comments[0]["body"]
    assert "shop/cart.py" in (tmp_path / "summary").read_text()

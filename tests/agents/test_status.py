"""The status line, the guide and `doctor`."""

import json
import re

import pytest

from codeweft.agents.install.doctor import check_agents
from codeweft.agents.install.hosts import HOSTS
from codeweft.cli.group import codeweft
from codeweft.contract.arguments import REQUESTS
from codeweft.store import status_file as summary
from codeweft.workspace.state import count_call
from scripted_server import install
from support import at_rest, data, export, posix_only, printed, run, write


def test_the_status_line_counts_what_is_there(shop, home):
    payload = json.dumps({"cwd": str(home), "workspace": {"current_dir": str(shop / "shop")}})

    def line():
        return run("statusline", stdin=payload, cwd=home).stdout.strip()

    assert line() == "codeweft: no index"
    records = export(at_rest(shop))
    symbols = sum(r.get("kind") in ("function", "class", "method") for r in records)
    assert re.fullmatch(
        rf"codeweft: {symbols} symbols, \d+ edges · 0% of files settled · 0 stale · 0 calls", line()
    )
    write(shop, {"shop/cart.py": ""})
    (shop / "shop/main.py").unlink()
    count_call(shop)
    assert line().endswith("2 stale · 1 call")
    printed("build", shop)
    assert line().startswith("codeweft: 1 symbol,")


def test_what_a_language_server_did_shows_in_the_status_line_and_in_doctor(root, only_tools):
    write(root, {"a.py": "def helper(): ...\ndef caller(module):\n    module.helper()\n"})
    install(only_tools, "ty", fault="crash")
    printed("build", root, "--lsp")
    assert "· 0% of files settled" in printed("statusline", root)
    assert re.search(r"ty +failed.*\n.*\n +fix: install it again", printed("doctor", root))
    install(only_tools, "ty", answers={("a.py", 3): [("a.py", 1, 5)]})
    printed("build", root, "--lsp")
    assert "100% of files settled" in printed("statusline", root)


def test_the_status_line_says_when_it_has_not_checked_every_file(shop, monkeypatch):
    monkeypatch.setattr(summary, "_PATHS", "SELECT path FROM files LIMIT 2")
    assert "0 stale of 2 checked" in printed("statusline", at_rest(shop))


@pytest.mark.parametrize("payload", ["", "null", '{"cwd": "\\x', '{"cwd": "\\u0000"}'])
def test_the_status_line_takes_any_payload_and_imports_nothing_slow(shop, payload):
    done = run("statusline", stdin=payload, cwd=at_rest(shop), env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "symbols" in done.stdout
    imported = re.findall(r"\| +(\S+)\n", done.stderr.partition("| site\n")[2])
    assert "codeweft.agents.statusline" in imported
    assert not {"click", "msgspec", "pathlib", "sqlite3", "typing"} & {*imported}
    assert "json" not in imported or "\\x" in payload  # Python 3.13 loads it to report an error


def test_the_guide_is_short_forbids_nothing_and_names_only_what_exists():
    guide = printed("guide")
    assert (len(guide.splitlines()) < 30, guide.isascii()) == (True, True)
    assert not re.search(r"(?i)\b(never|must|always|do not|don't|avoid)\b", guide)
    assert {*re.findall(r"`codeweft (\w+)", guide)} <= {*codeweft.list_commands(None)}
    assert {*re.findall(r"`(\w+)`, or", guide)} <= {*REQUESTS}


def test_doctor_tells_of_the_index_the_agents_and_the_server(shop):
    found = data("doctor", write(shop, {"blob.py": b"\0" * 99}))
    assert found["index"]["problems"][0]["fix"] == "run `codeweft build`"
    assert found["mcp"] == {"tools": ["inspect_code_graph"], "problems": []}
    printed("init", shop, "--agents", "codex")
    write(shop, {"new.py": ""})
    text = printed("doctor", shop)
    assert re.search(r"index: stale.*\n.*new.py\n +fix: ", text)
    assert re.search(r"skipped \(binary\): blob.py\n +fix: .*exclude", text)
    assert ("Codex: server, guide, hooks" in text, "OpenCode" in text) == (True, False)


def test_doctor_says_why_the_server_does_not_start(shop, prelude):
    env = prelude("import sys; sys.modules['mcp'] = None")
    assert re.search(r"does not answer\n.*mcp.*\n +fix: ", run("doctor", shop, env=env).stdout)


@posix_only
def test_each_fault_of_the_wiring_comes_with_its_fix(root, home, tmp_path):
    def problems():
        return {
            c.id: "; ".join(f"{p.what}: {p.fix}" for p in c.problems) for c in check_agents(root)
        }

    printed("init", root, "--all-agents", "--no-build")
    assert problems() == dict.fromkeys(HOSTS, "")
    (root / ".kiro/hooks/codeweft.json").unlink()
    write(root, {".cursor/mcp.json": "{"})
    write(home, {".claude/settings.json": '{"statusLine": {}}'})
    config = home / ".adal/settings.json"
    config.write_text(config.read_text().replace('"command": "', '"command": "/moved'))
    found = problems()
    assert found["kiro"].endswith("has lost our hooks: run `codeweft init --agents kiro`")
    assert re.search("cannot be parsed.*mend it", found["cursor"])
    assert re.search("hides the status line.*remove statusLine", found["claude"])
    assert "which is not there" in found["adal"]
    (tmp_path / "bin/codeweft").unlink()
    assert "is not on PATH: add " in problems()["codex"]

"""`init` and `uninstall`, judged by the bytes that they leave."""

import json
import os
import sys

import pytest

from codeweft.agents.configs import jsonc
from codeweft.agents.install.hosts import HOSTS
from codeweft.agents.install.plan import planned_entries
from support import (
    SHOP,
    UNPRIVILEGED,
    commit,
    contents,
    git,
    linux_only,
    posix_only,
    printed,
    run,
    write,
)

UNTIDY = {
    ".json": '\ufeff// mine\r\n{\r\n\t"z": "http://x", /* kept */\r\n\t"mcpServers": {\r\n'
    '\t\t"other": {"command": "é"}, // last\r\n\t},\r\n}'.encode(),
    ".toml": b"# mine\r\nmodel   = 'x'\r\n\r\n[mcp_servers.other]\r\ncommand = 'y'  # last",
    ".md": "# Café\r\n\r\nMine, with no last newline".encode("latin-1"),
    ".mdc": "---\nalwaysApply: true\n---\nMine\n\n\n".encode("utf-16"),
    ".js": b"// mine\n",
    "": b"mine\r\n",
}


def init(root, *flags, agents="claude"):
    return printed("init", root, "--no-build", "--agents", agents, *flags)


def settings(path):
    return jsonc.parse(path.read_text(encoding="utf-8-sig")).value


@pytest.mark.parametrize("found", ["absent", "empty", "untidy"])
@pytest.mark.parametrize("host", HOSTS)
def test_every_host_is_wired_once_and_unwired_exactly(shop, tmp_path, host, found):
    wanted = list(planned_entries(HOSTS[host], shop))
    if found != "absent":
        write(shop, {n.path: UNTIDY[n.path.suffix] * (found == "untidy") for n in wanted})
    before = contents(tmp_path)
    planned = init(shop, "--dry-run", agents=host)
    assert contents(tmp_path) == before

    assert planned.replace("Nothing was written.\n", "") in init(shop, agents=host)
    wired = contents(tmp_path)
    for planned in wanted:
        data, old = wired[planned.path], before.get(planned.path, b"")
        rest = iter(data)
        assert all(byte in rest for byte in old)
        assert b"codeweft" in data.replace(b"\0", b"")
        assert b"\r\n" not in old or data.count(b"\n") == data.count(b"\r\n")
        assert planned.is_personal or not any(
            os.fsencode(p) in data for p in (tmp_path, sys.prefix)
        )
    assert "nothing to change" in init(shop, agents=host)
    assert "Add -y" in printed("uninstall", shop)
    assert contents(tmp_path) == wired

    printed("uninstall", shop, "-y")
    assert contents(tmp_path) == before


def test_hosts_that_are_wired_one_by_one_leave_together_with_the_index(shop, tmp_path):
    write(shop, {"AGENTS.md": "Mine", ".codeweft/config.toml": "", ".codeweft/notes/a.md": "Note"})
    before = contents(tmp_path)
    assert "files indexed" in printed("init", shop, "--agents", "claude-desktop")
    init(shop, "--no-hooks", agents="gemini,codex")
    printed("init", shop, "--all-agents", "--no-build")
    assert (shop / "AGENTS.md").read_text().count("codeweft:begin") == 1
    printed("uninstall", shop, "-y")
    assert contents(tmp_path) == before
    assert "nothing to remove" in printed("uninstall", shop, "-y")


def test_an_index_from_before_init_stays(shop):
    printed("build", shop)
    init(shop)
    printed("uninstall", shop, "-y")
    assert "current" in printed("check", shop)


def test_later_edits_stay(shop):
    write(shop, {".mcp.json": '{\n  "mcpServers": {}\n}\n', "AGENTS.md": "Before.\n"})
    init(shop, agents="claude,codex,cursor")

    def edit(path, old, new):
        (shop / path).write_text((shop / path).read_text().replace(old, new, 1))

    edit(".mcp.json", "{", "{ // mine")
    edit(".claude/settings.json", '"Stop": [', '"Stop": [{"hooks": ["mine"]},')
    edit(".cursor/hooks.json", '"stop": [', '"stop": [{"command": "mine"},')
    edit(".cursor/mcp.json", '"mcp"', '"mcp", "--no-lsp"')
    edit(".codex/config.toml", '["deferred"]\n', '["deferred"]\n\n# mine\n[tui]\n')
    edit("AGENTS.md", "end -->\n", "end -->\n\nAfter.\n")
    assert ".cursor/mcp.json  (your own server)" in init(shop, agents="claude,cursor")

    assert ".cursor/mcp.json  (what you edited" in printed("uninstall", shop, "-y")
    assert (shop / ".mcp.json").read_text() == '{ // mine\n  "mcpServers": {}\n}\n'
    assert settings(shop / ".claude/settings.json") == {"hooks": {"Stop": [{"hooks": ["mine"]}]}}
    cursors = {"version": 1, "hooks": {"stop": [{"command": "mine"}]}}
    assert settings(shop / ".cursor/hooks.json") == cursors
    assert "--no-lsp" in (shop / ".cursor/mcp.json").read_text()
    assert (shop / ".codex/config.toml").read_text().strip() == "# mine\n[tui]"
    assert (shop / "AGENTS.md").read_text() == "Before.\n\nAfter.\n"


def test_a_clone_loses_committed_wiring_only_once_its_own_init_is_undone(root, tmp_path):
    commit(root, SHOP | {"AGENTS.md": "Mine.\n"})
    init(root, "--no-global", agents="codex,cursor,kiro,opencode")
    git(root, "add", ".")
    git(root, "commit", "-m", "Wire")
    git(tmp_path, "clone", "--config", "core.autocrlf=true", root, clone := tmp_path / "clone")
    assert "nothing to change" in init(clone, agents="codex,cursor")
    init(clone)
    assert "from before init" in printed("uninstall", clone, "-y")
    assert git(clone, "status", "--short") == ""
    printed("uninstall", clone, "-y")
    left = {p.relative_to(clone).as_posix() for p, data in contents(clone).items() if data}
    assert {path for path in left if not path.startswith((".git/", "shop/"))} == {"AGENTS.md"}
    assert (clone / "AGENTS.md").read_bytes() == b"Mine.\r\n"


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".mcp.json", '{\n"mcpServers": {', "line 2"),
        (".mcp.json", '{"mcpServers": []}', "mcpServers is not an object"),
        (".mcp.json", "[" * 5000, "nested too deeply"),
        (".mcp.json", b"\0\1\2", "not text"),
        (".mcp.json/file", "", "not a regular file"),
        (".codex/hooks.json", '{"hooks": {"Stop": {}}}', "hooks.Stop is not a list"),
        (".codex/config.toml", "[half", "cannot be parsed"),
        ("AGENTS.md", "<!-- codeweft:begin 00 -->\nMine.", "codeweft:end --> is missing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_parsed_is_named_and_the_rest_are_wired(root, path, content, cause):
    before = (write(root, {path: content}) / path).read_bytes()
    done = run("init", root, "--no-build", "--agents", "claude,codex", status=1)
    [line] = (line for line in done.stdout.splitlines() if "skip" in line)
    assert (path.removesuffix("/file") in line, cause in line) == (True, True)
    assert (root / path).read_bytes() == before
    assert (root / ".claude/settings.json").exists()


@linux_only
def test_what_is_read_only_stays_so(root, prelude):
    write(root, {".mcp.json": "{}", ".claude/rules/mine.md": ""})
    (root / ".mcp.json").chmod(0o444)
    (root / ".claude/rules").chmod(0o555)
    before, env = contents(root), prelude(UNPRIVILEGED)
    said = run("init", root, "--agents", "claude", status=1, env=env).stdout
    assert ("it is read-only" in said, "Permission denied" in said) == (True, True)
    run("uninstall", root, "-y", env=env)
    assert contents(root) == before


@posix_only
def test_the_users_own_link_is_followed_and_no_secret_is_copied(root, home, tmp_path):
    target = write(home, {"dotfiles/mcp.json": '{"key": "hush"}'}) / "dotfiles/mcp.json"
    target.chmod(0o600)
    link = home / ".codeium/windsurf/mcp_config.json"
    link.parent.mkdir(parents=True)
    link.symlink_to(target)
    init(root, agents="windsurf")
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o600)
    assert "mcpServers" in settings(target)
    assert {p for p, data in contents(tmp_path).items() if b"hush" in (data or b"")} == {
        link,
        target,
    }


@posix_only
def test_a_repositorys_link_leads_only_to_its_own_file_of_that_kind(root, home):
    commit(root, {"CLAUDE.md": "Mine.\n", "run.sh": ""})
    write(home, {"mcp.json": "{}"})
    links = {"AGENTS.md": "CLAUDE.md", "GEMINI.md": "run.sh", ".mcp.json": home / "mcp.json"}
    for link, target in (links | {".claude": home, ".gemini": ".git"}).items():
        (root / link).symlink_to(target)
    before = contents(home), contents(root / ".git")
    said = run("init", root, "--no-build", "--agents", "claude,gemini,agents", status=1).stdout
    assert said.count("symbolic link") == 7
    assert (contents(home), contents(root / ".git"), (root / "run.sh").read_text()) == (*before, "")
    assert "codeweft" in (root / "CLAUDE.md").read_text()
    printed("uninstall", root, "-y")
    assert ((root / "AGENTS.md").is_symlink(), (root / "CLAUDE.md").read_text()) == (
        True,
        "Mine.\n",
    )


def test_a_record_that_came_with_the_repository_reaches_nothing_outside(root, home):
    write(home, {"mine.json": '{"a": 1}'})
    (home / "empty").mkdir()
    log = {"created": True, "pieces": [{"type": "member", "keys": ["a"], "value": 1}]}
    record = {"traces": {"../home/mine.json": log}, "folders": [str(home / "empty")]}
    write(root, {".codeweft/state/wiring-1.json": json.dumps(record)})
    before = contents(home)
    run("uninstall", root, "-y", status=1)
    assert contents(home) == before
    write(root, {".codeweft/state/wiring-1.json": "{"})
    assert "Remove it" in run("uninstall", root, status=1).stderr


@pytest.mark.parametrize(
    "path",
    [".claude/settings.local.json", ".claude/settings.json", "../home/.claude/settings.json"],
)
def test_a_status_line_at_any_level_stays(root, path):
    write(root, {path: '{"statusLine": {"type": "command", "command": "mine"}}'})
    assert "your status line" in init(root)
    assert not any(b"codeweft statusline" in (data or b"") for data in contents(root).values())


@pytest.mark.parametrize(
    ("flag", "part"),
    [
        ("--no-mcp", "server"),
        ("--no-hooks", "hooks"),
        ("--no-statusline", "status line"),
        ("--no-global", "~/"),
    ],
)
def test_each_part_can_be_left_out(root, flag, part):
    def plan(*flags):
        return printed("init", root, "--all-agents", "--dry-run", *flags).splitlines()[1:]

    assert any(part in line for line in plan())
    assert not any(part in line for line in plan(flag))
    assert ".claude/rules/codeweft.md" in "".join(plan(flag))


def test_opencode_keeps_to_the_files_that_it_reads_already(root):
    write(root, {"CLAUDE.md": "Mine.\n", "opencode.jsonc": "{}"})
    init(root, "--no-hooks", agents="opencode")
    assert sorted(os.listdir(root)) == [".codeweft", "CLAUDE.md", "opencode.jsonc"]


def test_each_repository_in_a_folder_is_wired_and_can_leave_alone(root, home):
    one, two = (commit(root / name, SHOP) for name in ("one/shop", "two/shop"))
    config = (
        write(home, {".codeium/windsurf/mcp_config.json": "{ }"})
        / ".codeium/windsurf/mcp_config.json"
    )
    before = contents(home)
    init(root, agents="claude,windsurf")
    assert sorted(root.rglob(".mcp.json")) == [one / ".mcp.json", two / ".mcp.json"]
    printed("uninstall", one, "-y")
    [(name, entry)] = settings(config)["mcpServers"].items()
    assert (name.isalnum(), entry["args"][-1]) == (True, str(two))
    printed("uninstall", root, "-y")
    assert (contents(home), git(two, "status", "--short", "--ignored")) == (before, "")


def test_without_a_terminal_or_a_choice_it_prints_the_command(root, home, tmp_path):
    (home / ".cursor").mkdir()
    before = contents(tmp_path)
    assert "codeweft init --agents cursor --no-hooks" in run("init", "--no-hooks", cwd=root).stdout
    listed = printed("init", root, "--list-agents").splitlines()
    assert [line.split()[0] for line in listed if "detected" in line] == ["cursor"]
    assert "there are claude, codex" in run("init", root, "--agents", "clod", status=2).stderr
    assert "not a repository" in run("init", home, "--yes", status=1).stderr
    assert contents(tmp_path) == before
    printed("init", root, "--yes", "--no-build")
    assert sorted(os.listdir(root)) == [".codeweft", ".cursor"]


def test_an_earlier_releases_entries_are_upgraded_without_a_record(root):
    earlier = {
        ".mcp.json": '{"mcpServers": {"codeweft": {"command": "codeweft", "args": ["mcp"]}}}',
        ".codex/config.toml": '[mcp_servers.codeweft]\ncommand = "codeweft"\nargs = ["mcp"]\n',
    }
    init(write(root, earlier), agents="claude,codex")
    assert settings(root / ".mcp.json")["mcpServers"]["codeweft"]["alwaysLoad"]
    assert "omit_tools_from" in (root / ".codex/config.toml").read_text()
    printed("uninstall", root, "-y")
    assert {path: (root / path).read_text() for path in earlier} == earlier

"""The config entries that a host needs, and their files, derived from its row in `HOSTS`."""

import os
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from codeweft.agents.configs import files, jsonc
from codeweft.agents.configs.entries import Entry, Frame, Item, Member, Section, Table
from codeweft.agents.install.formats import Hook, Hooks, Server
from codeweft.agents.install.hosts import Host, is_personal, locate
from codeweft.agents.install.instructions import GUIDE

Part = Literal["server", "permission", "guide", "hooks", "status line", "ignore rule"]

# Without PATH, which a desktop program does not get from the shell, and without the working folder.
THIS_PROGRAM = (sys.executable, "-P", "-m", "codeweft")

_STATUS_LINE = {"type": "command", "command": "codeweft statusline"}
_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}
_CLAUDE_SETTINGS = (
    ".claude/settings.local.json",
    ".claude/settings.json",
    "~/.claude/settings.json",
    f"{_MANAGED.get(sys.platform, '/etc/claude-code')}/managed-settings.json",
)


class PlannedEntry(NamedTuple):
    part: Part
    path: Path
    entry: Entry
    is_personal: bool = False  # the file is the user's, outside of any repository


def planned_entries(host: Host, root: Path) -> Iterator[PlannedEntry]:
    for server in host.servers:
        path = locate(server.path, root)
        yield PlannedEntry("server", path, _entry(server, root), is_personal(server.path))
    if host.guide:
        yield PlannedEntry("guide", locate(host.guide.path, root), Section(GUIDE, host.guide.head))
    if host.hooks:
        for name in filter(None, (host.hooks.path, host.local_settings)):
            path = locate(name, root)
            yield from (PlannedEntry("hooks", path, entry) for entry in _hooks(host.hooks, host.id))
            if allowed := host.permission:
                yield PlannedEntry(
                    "permission", path, Item(allowed.keys, allowed.tool, allowed.tool)
                )
    if host.local_settings:
        path = root / host.local_settings
        rule = Section(f"/{path.name}", comment="# {}")
        yield PlannedEntry("ignore rule", path.with_name(".gitignore"), rule)
    if host.statusline:
        yield PlannedEntry(
            "status line", root / host.statusline, Member(("statusLine",), _STATUS_LINE)
        )


def other_status_line(root: Path) -> Path | None:
    """The settings that give the user a status line of their own, or that may."""

    def has_one(path: Path) -> bool:
        text = ""
        try:
            settings = jsonc.parse(text := files.read(path).text)
        except files.ERRORS:
            return "statusLine" in text
        line = settings and settings.at(["statusLine"])
        return bool(line and line.value != _STATUS_LINE)

    return next(filter(has_one, (locate(path, root) for path in _CLAUDE_SETTINGS)), None)


def _entry(server: Server, root: Path) -> Entry:
    is_shared = not is_personal(server.path)
    program, *arguments = ["codeweft", "mcp"] if is_shared else [*THIS_PROGRAM, "mcp", str(root)]
    entry = {"command": program, "args": arguments}
    value = ({"command": [program, *arguments]} if server.is_one_list else entry) | server.extra
    keys = tuple(key.format(root=root, unique=_unique_name(root)) for key in server.keys)
    return Table((keys[0], keys[1]), value) if ".toml" in server.path else Member(keys, value)


def _unique_name(root: Path) -> str:
    """Short, and of letters and digits, as some hosts require."""
    name = re.sub("[^A-Za-z0-9]", "", root.name.title())[:16]
    return f"codeweft{name}{zlib.crc32(os.fsencode(root)) >> 8:06x}"


def _hooks(hooks: Hooks, host: str) -> Iterator[Entry]:
    if not hooks.entry:
        plugin = Path(__file__).with_name(f"{host}.js").read_text(encoding="utf-8")
        yield Section(plugin, comment="// {}")
        return
    if hooks.version:
        yield Frame(("version",), hooks.version)
    for event, name in hooks.events.items():
        mark = f"codeweft hook {event}"
        matcher = {"matcher": hooks.matchers[event]} if event in hooks.matchers else {}
        # Sh and PowerShell both read this, and succeed where codeweft is not installed.
        entry = hooks.entry(Hook(name, f"{mark} {host}; exit 0", matcher))
        yield Item(("hooks",) if hooks.is_one_list else ("hooks", name), entry, mark)

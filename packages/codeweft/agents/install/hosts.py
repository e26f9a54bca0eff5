"""The coding agents that `init` can set up. Paths are in the repository, or start with ~."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from codeweft.agents.install import formats
from codeweft.agents.install.formats import Event, Guide, Hooks, Permission, Server, rule, skill


class Host(NamedTuple):
    id: str
    name: str
    programs: tuple[str, ...]  # one of these on PATH, or one of the signs, shows that it is used
    signs: tuple[str, ...]
    guide: Guide | None = None
    servers: tuple[Server, ...] = ()
    hooks: Hooks | None = None
    statusline: str = ""
    permission: Permission | None = None
    local_settings: str = ""  # ignored by git; it gets the hooks and the permission too
    then: str = ""  # what is left for the user to do

    def is_detected(self, root: Path) -> bool:
        signs = (locate(sign, root) for sign in self.signs)
        return any(map(os.path.exists, signs)) or any(map(shutil.which, self.programs))


_APPLICATIONS = {"darwin": "~/Library/Application Support", "win32": "~/AppData/Roaming"}
_DESKTOP = f"{_APPLICATIONS.get(sys.platform, '~/.config')}/Claude"
_MOVED_BY = {
    "~/.claude": "CLAUDE_CONFIG_DIR",
    "~/.config": "XDG_CONFIG_HOME",
    "~/AppData/Roaming": "APPDATA",
}

_AGENTS_MD = Guide("AGENTS.md")
_STDIO = {"type": "stdio"}
_IN_TOML = ("mcp_servers", "codeweft")
_FOR_ALL_REPOSITORIES = ("mcpServers", "{unique}")
_USUAL: dict[Event, str] = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "edit": "PostToolUse",
    "stop": "Stop",
}

# A host gets the hooks whose output it passes to the model, and `stop` to refresh the index.
_HOSTS = (
    Host(
        "claude",
        "Claude Code",
        ("claude",),
        (".claude", "CLAUDE.md", "~/.claude"),
        Guide(".claude/rules/codeweft.md"),
        # Otherwise the first request goes out without the tool if we are slow to start.
        (Server(".mcp.json", extra={"alwaysLoad": True}),),
        Hooks(
            ".claude/settings.json",
            {**_USUAL, "subagent": "SubagentStart"},
            formats.grouped,
            formats.specific,
            {"edit": "Edit|Write|MultiEdit"},
            reads_stop_reply=True,
        ),
        permission=Permission(("permissions", "allow"), "mcp__codeweft__inspect_code_graph"),
        # Started in a subfolder, it reads this file of the root, and not the shared one.
        local_settings=".claude/settings.local.json",
        # In the shared settings, it would hide the status line of everyone else on the team.
        statusline=".claude/settings.local.json",
        then="trust this folder and its server when it asks",
    ),
    Host(
        "codex",
        "Codex",
        ("codex",),
        (".codex", "~/.codex"),
        _AGENTS_MD,
        # Otherwise the model has to search for the tool.
        (Server(".codex/config.toml", _IN_TOML, {"omit_tools_from": ["deferred"]}),),
        Hooks(
            ".codex/hooks.json",
            _USUAL,
            formats.grouped,
            formats.specific,
            {"edit": "apply_patch|Edit|Write"},
        ),
        then="trust this project, and then the hooks in /hooks",
    ),
    Host(
        "cursor",
        "Cursor",
        ("cursor", "cursor-agent"),
        (".cursor", "~/.cursor"),
        rule(".cursor/rules/codeweft.mdc", "alwaysApply: true"),
        (Server(".cursor/mcp.json", extra={**_STDIO, "args": ["mcp", "${workspaceFolder}"]}),),
        Hooks(
            ".cursor/hooks.json",
            {"start": "sessionStart", "edit": "postToolUse", "stop": "stop"},
            formats.bare,
            formats.snake_case,
            {"edit": "Write"},
            version=1,
        ),
    ),
    Host(
        "gemini",
        "Gemini CLI",
        ("gemini",),
        (".gemini", "GEMINI.md", "~/.gemini"),
        Guide("GEMINI.md"),
        (Server(".gemini/settings.json"),),
        Hooks(
            ".gemini/settings.json",
            {
                **_USUAL,
                "prompt": "BeforeAgent",
                "edit": "AfterTool",
                "compact": "PreCompress",
                "stop": "AfterAgent",
            },
            formats.grouped_in_milliseconds,
            formats.specific,
            # It fires `auto` before every turn, whether or not it then compresses.
            {"edit": "write_file|replace", "compact": "manual"},
        ),
        permission=Permission(("tools", "allowed"), "mcp_codeweft_inspect_code_graph"),
        then="trust this folder",
    ),
    Host(
        "copilot",
        "GitHub Copilot",
        ("copilot",),
        (".github/copilot-instructions.md", ".vscode/mcp.json", "~/.copilot"),
        Guide(".github/copilot-instructions.md"),
        (Server(".vscode/mcp.json", ("servers", "codeweft"), _STDIO), Server(".github/mcp.json")),
        Hooks(
            ".github/hooks/codeweft.json",
            {"start": "sessionStart", "edit": "postToolUse", "stop": "agentStop"},
            formats.by_shell,
            formats.camel_case,
            version=1,
        ),
        then="trust this folder",
    ),
    Host(
        "opencode",
        "OpenCode",
        ("opencode",),
        (".opencode", "opencode.json", "opencode.jsonc", "~/.config/opencode"),
        # A new AGENTS.md would hide the project's CLAUDE.md from it.
        Guide("AGENTS.md|CLAUDE.md"),
        (Server("opencode.json|opencode.jsonc", ("mcp", "codeweft"), {"type": "local"}, True),),
        Hooks(".opencode/plugins/codeweft.js", {**_USUAL, "compact": ""}, None, formats.plain),
    ),
    Host(
        "kiro",
        "Kiro",
        ("kiro", "kiro-cli"),
        (".kiro", "~/.kiro"),
        rule(".kiro/steering/codeweft.md", "inclusion: always"),
        (Server(".kiro/settings/mcp.json"),),
        Hooks(
            ".kiro/hooks/codeweft.json",
            {event: _USUAL[event] for event in ("start", "prompt", "stop")},
            formats.triggered,
            formats.plain,
            version="v1",
            is_one_list=True,
        ),
    ),
    Host(
        "windsurf",
        "Windsurf",
        ("windsurf",),
        (".windsurf", "~/.codeium/windsurf"),
        rule(".windsurf/rules/codeweft.md", "trigger: always_on"),
        (Server("~/.codeium/windsurf/mcp_config.json", _FOR_ALL_REPOSITORIES),),
        Hooks(
            ".windsurf/hooks.json", {"stop": "post_cascade_response"}, formats.bare, formats.plain
        ),
    ),
    Host(
        "claude-desktop",
        "Claude Desktop",
        (),
        (_DESKTOP,),
        servers=(Server(f"{_DESKTOP}/claude_desktop_config.json", _FOR_ALL_REPOSITORIES),),
        then="restart it",
    ),
    Host(
        "grok",
        "Grok",
        ("grok",),
        (".grok", "~/.grok"),
        Guide(".grok/rules/codeweft.md"),
        (Server(".grok/config.toml", _IN_TOML),),
        Hooks(
            ".grok/hooks/codeweft.json",
            {event: _USUAL[event] for event in ("edit", "stop")},
            formats.grouped,
            formats.specific,
            {"edit": "Edit|Write"},
            reads_stop_reply=True,
        ),
        then="trust this folder, with /hooks-trust",
    ),
    Host(
        "adal",
        "AdaL",
        ("adal",),
        (".adal", "~/.adal"),
        skill(".adal/skills"),
        (Server("~/.adal/settings.json", ("projects", "{root}", "mcpServers", "codeweft")),),
    ),
    Host("agents", "Any reader of AGENTS.md", (), ("AGENTS.md",), _AGENTS_MD),
)
HOSTS = {host.id: host for host in _HOSTS}


def is_personal(path: str) -> bool:
    return path.startswith("~/")


def locate(path: str, root: Path) -> Path:
    """Of `a|b`, the first that exists, or else `a`."""
    if not is_personal(path):
        choices = [root / each for each in path.split("|")]
        return next(filter(os.path.lexists, choices), choices[0])
    for folder, variable in _MOVED_BY.items():
        if f"{path}/".startswith(f"{folder}/") and os.path.isabs(os.environ.get(variable, "")):
            return Path(os.environ[variable] + path.removeprefix(folder))
    return Path(os.path.abspath(os.path.expanduser(path)))

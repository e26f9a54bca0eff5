"""Running real coding agents, with an empty environment and home, against a scripted model."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from scripted_agent import Call, scripted_agent, strings
from support import COMMAND, PATIENCE, missing, write

INSTALLED = Path(__file__).parents[1] / ".hosts/node_modules/.bin"
_TOOLS = [os.path.dirname(path) for path in map(shutil.which, ("node", "git")) if path]


def _claude(url, home, root):
    trusted = {"projects": {str(root): {"hasTrustDialogAccepted": True}}}
    write(home, {".claude.json": json.dumps(trusted)})
    variables = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "MCP_CONNECT_TIMEOUT_MS": "60000",  # for a busy machine
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return ["--permission-mode", "acceptEdits", "-p"], variables


def _codex(url, home, root):
    config = f"""
        model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        mcp_optional_startup_grace_ms = 60_000
        analytics.enabled = false
        features.plugins = false
        model_providers.scripted = {{ name = "Scripted", base_url = "{url}/v1" }}
        projects.{json.dumps(str(root))}.trust_level = "trusted"
    """
    write(home, {".codex/config.toml": config})
    return ["exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust"], {}


def _gemini(url, home, root):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    trusted = {str(root): "TRUST_FOLDER"}
    write(home / ".gemini", {"settings.json": json.dumps(settings)})
    write(home / ".gemini", {"trustedFolders.json": json.dumps(trusted)})
    variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}
    return ["--model", "gemini-2.5-flash", "--approval-mode", "auto_edit", "-p"], variables


def _opencode(url, home, root):
    provider = {"options": {"baseURL": f"{url}/v1", "apiKey": "dummy"}, "models": {"scripted": {}}}
    config = {"provider": {"anthropic": provider}, "autoupdate": False, "share": "disabled"}
    write(home, {".config/opencode/opencode.json": json.dumps(config)})
    off = ("MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "AUTOUPDATE")
    variables = {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {"npm_config_offline": "true"}
    return ["run", "--model", "anthropic/scripted"], variables


_SETUPS = {"claude": _claude, "codex": _codex, "gemini": _gemini, "opencode": _opencode}
HOSTS = list(_SETUPS)


def edit(host, file, old, new):
    """The call with which a host's model replaces a line."""
    if host == "codex":
        patch = f"*** Begin Patch\n*** Update File: {file}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return [Call("apply_patch", patch)]
    if host == "opencode":
        path = {"filePath": str(file)}
        return [Call("read", path), Call("edit", path | {"oldString": old, "newString": new})]
    change = {"file_path": str(file), "old_string": old, "new_string": new}
    if host == "gemini":
        return [Call("replace", change | {"instruction": "Change it."})]
    return [Call("Read", {"file_path": str(file)}), Call("Edit", change)]


def run_host(host, home, arguments, cwd):
    with scripted_agent([]) as model:
        _run(host, home, arguments, cwd, model.url, _SETUPS[host](model.url, home, cwd)[1])


def _run(host, home, arguments, cwd, url, variables):
    program = shutil.which(host, path=INSTALLED) or missing(host)
    folders = (os.path.dirname(COMMAND), *_TOOLS, os.defpath)
    # The model's server stands in as the proxy, and refuses all that is meant for elsewhere.
    proxy = {"HTTPS_PROXY": url, "HTTP_PROXY": url, "NO_PROXY": "127.0.0.1"}
    environment = {"HOME": str(home), "PATH": os.pathsep.join(folders)} | proxy | variables
    done = subprocess.run(
        [program, *arguments],
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=5 * PATIENCE,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def converse(host, home, root, prompt, script, cwd=None, flags=()):
    """The requests that reach the model, each as its body and as all its text."""
    with scripted_agent(script) as model:
        arguments, variables = _SETUPS[host](model.url, home, root)
        _run(host, home, [*flags, *arguments, prompt], cwd or root, model.url, variables)
    return [(body, "\n".join(strings(body))) for body in model.requests]

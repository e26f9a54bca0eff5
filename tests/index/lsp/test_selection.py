"""Which server runs: PATH, flags, the user's settings and trust, and what `doctor` says of it."""

import shlex
import sys
from subprocess import TimeoutExpired

import pytest

import codeweft
from scripted_server import install, pids, received
from support import calls, data, eventually, finish, printed, run, start, write

pytestmark = pytest.mark.usefixtures("user_config", "only_tools")

ANSWERS = {("a.py", 3): [("a.py", 1, 5)]}
SETTLED = {("a.py#caller", "a.py#helper", "lsp")}


@pytest.fixture
def app(root):
    return write(root, {"a.py": "def helper(): ...\ndef caller(module):\n    module.helper()\n"})


def servers(root):
    return data("stats", root)["servers"].get("python")


def check(root, language):
    return next(each for each in data("doctor", root)["servers"] if each["language"] == language)


def test_a_flag_chooses_any_program(app, tmp_path, only_tools):
    install(only_tools, "ty")
    program = install(tmp_path / "my tools", "mine", answers=ANSWERS)
    run("build", "--server", f"python={shlex.quote(str(program))} --quick", app)
    assert (calls(app), servers(app)) == (SETTLED, [program.name])
    assert received(program.parent, "mine")[0] == {"arguments": ["--quick"]}
    assert pids(only_tools, "ty") == []


@pytest.mark.parametrize(
    ("command", "program", "arguments"),
    [
        ("ty", "ty", ["server"]),
        ("ty server -v", "ty", ["server", "-v"]),
        ("ty-2", "ty-2", ["server"]),
        ("uvx ty", "uvx", ["ty", "server"]),
    ],
)
def test_a_known_program_keeps_its_rows_settings(app, only_tools, command, program, arguments):
    install(only_tools, program, answers=ANSWERS)
    assert codeweft.open(app).build(servers={"python": command}).warnings == []
    started, hello, *_ = received(only_tools, program)
    assert started["arguments"] == arguments
    assert hello["params"]["initializationOptions"]["untrustedWorkspace"] is True
    assert servers(app) == ["ty"]


def test_the_users_settings_choose_and_a_flag_outranks_them(app, only_tools, user_config):
    for program in ("ty", "pyright-langserver", "basedpyright-langserver"):
        install(only_tools, program, answers=ANSWERS)
    assert codeweft.open(app).build(lsp=True).warnings == []
    assert servers(app) == ["ty"]
    write(user_config, {"config.toml": '\ufeff[servers]\r\npython = "pyright"\r\n'})
    codeweft.open(app).build(lsp=True)
    assert servers(app) == ["pyright"]
    codeweft.open(app).build(servers={"python": ["basedpyright-langserver", "--stdio"]})
    assert servers(app) == ["basedpyright"]


def test_off_starts_nothing_and_covers_the_languages_that_share_a_server(app, only_tools):
    install(only_tools, "ty")
    write(app, {"a.ts": "", "b.tsx": ""})
    assert codeweft.open(app).build(servers={"python": "off", "typescript": "off"}).warnings == []
    assert pids(only_tools, "ty") == []


def test_a_chosen_server_that_is_missing_is_not_replaced(app, only_tools):
    install(only_tools, "ty")
    [warning] = codeweft.open(app).build(servers={"python": "nowhere"}).warnings
    assert "nowhere" in warning
    assert pids(only_tools, "ty") == []


@pytest.mark.parametrize("command", ["build", "mcp"])
@pytest.mark.parametrize("flag", ["ty", "cobol=ty", "python=", "python='ty"])
def test_a_wrong_flag_is_wrong_usage(app, command, flag):
    run(command, "--server", flag, app, status=2)


@pytest.mark.parametrize("text", ["[servers", "servers = 1", "[servers]\ncobol = 'x'", b"\0\1\0\0"])
def test_wrong_settings_are_named(app, user_config, text):
    write(user_config, {"config.toml": text})
    assert str(user_config) in run("build", "--lsp", app, status=1).stderr


def test_settings_inside_the_repository_are_not_the_users(app, only_tools, monkeypatch):
    install(only_tools, "other")
    write(app, {".config/codeweft/config.toml": "[servers]\npython = 'other'"})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(app / ".config"))
    codeweft.open(app).build(lsp=True)
    assert pids(only_tools, "other") == []
    assert "inside the repository" in run("build", "--trust", app, status=1).stderr


@pytest.mark.parametrize("is_chosen", [False, True])
def test_a_projects_own_server_waits_for_trust(app, is_chosen):
    own = install(app / (".venv/Scripts" if sys.platform == "win32" else ".venv/bin"), "ty")
    flags = ["--server", f"python={shlex.quote(str(own))}"] * is_chosen
    assert "--trust" in run("build", "--lsp", *flags, app).stderr
    assert check(app, "python")["state"] == "waiting for trust"
    assert pids(own.parent, "ty") == []

    install(own.parent, "ty", answers=ANSWERS)
    assert run("build", "--lsp", "--trust", *flags, app).stderr == ""
    assert calls(app) == SETTLED


def test_trust_is_kept_outside_for_one_repository_until_withdrawn(app, only_tools, user_config):
    install(only_tools, "zls")
    assert "runs build.zig" in check(app, "zig")["problems"][0]
    run("build", "--trust", app)
    assert check(app, "zig")["state"] == "found"
    assert len(list(user_config.glob("trusted/*"))) == 1
    assert not data("doctor", app.rename(app.with_name("moved")))["trusted"]
    run("build", "--no-trust", app.with_name("moved").rename(app))
    assert check(app, "zig")["state"] == "waiting for trust"


def test_answers_from_before_trust_are_asked_for_again(app, only_tools):
    install(only_tools, "ty")
    run("build", "--lsp", app)
    install(only_tools, "ty", answers=ANSWERS)
    run("build", "--lsp", "--trust", app)
    assert calls(app) == SETTLED


@pytest.mark.parametrize("jobs", [1, 2])
def test_servers_run_side_by_side_within_jobs(app, only_tools, tmp_path, jobs):
    write(app, {"a.go": "package a\n\nfunc f(x Absent) { x.f() }\n"})
    for program in ("ty", "gopls"):
        install(only_tools, program, gate=str(tmp_path / "gate"))

    def started():
        return len(pids(only_tools, "ty") + pids(only_tools, "gopls"))

    process = start("build", "--lsp", "--jobs", jobs, app)
    assert eventually(lambda: started() == jobs)
    with pytest.raises(TimeoutExpired):
        process.wait(1)
    assert started() == jobs
    (tmp_path / "gate").touch()
    finish(process)
    assert started() == 2


def test_doctor_tells_what_is_found_missing_untried_and_failed(app, only_tools):
    program = install(only_tools, "ty", fault="crash", words="out of cheese")
    assert check(app, "python").items() >= {"state": "failed", "program": str(program)}.items()
    missing = {"state": "missing", "untried": True, "install": "gem install ruby-lsp"}
    assert check(app, "ruby").items() >= missing.items()
    assert not (app / ".codeweft").exists()
    codeweft.open(app).build(lsp=True)
    assert check(app, "python")["state"] == "failed"
    text = printed("doctor", app)
    assert "out of cheese" in text
    assert "ruby-lsp (untried)" in text

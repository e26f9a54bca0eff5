"""Run the tests on any machine that has Python 3.11 or later, and git.

The project and its tools go into `.venv`, and the language servers that can be installed here into
`.servers`, and with npm four coding agents into `.hosts`. A test whose program is missing is
skipped; with CI=true it fails. With ALL_SERVERS=true the optional servers are installed and tested
too. Other arguments go to pytest.
"""

import argparse
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
ENVIRONMENT, SERVERS = PROJECT / ".venv", PROJECT / ".servers"
SCRIPTS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = SCRIPTS / "python"
HOSTS = [
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.4",
    "@google/gemini-cli@0.72.0",
    "opencode-ai@1.19.5",
]


def run(*command: str | Path) -> None:
    if status := subprocess.call(command, cwd=PROJECT):
        sys.exit(status)


def install_project() -> None:
    installed, wanted = ENVIRONMENT / "pyproject.toml", (PROJECT / "pyproject.toml").read_bytes()
    if not installed.exists() or installed.read_bytes() != wanted:
        run(sys.executable, "-m", "venv", ENVIRONMENT)
        pip = (PYTHON, "-m", "pip", "install", "--quiet")
        run(*pip, "--upgrade", "pip>=25.1")
        run(*pip, "--editable", ".[all]", "--group", "dev")
        installed.write_bytes(wanted)
    # An editable install has no bytecode, and most tests start the command.
    run(PYTHON, "-m", "compileall", "-q", "packages")


def install_hosts() -> None:
    folder, npm = PROJECT / ".hosts", shutil.which("npm")
    pin, wanted = folder / "pinned", " ".join(HOSTS)
    if npm and not (pin.exists() and pin.read_text(encoding="utf-8") == wanted):
        quiet = ("--no-audit", "--no-fund", "--loglevel", "error")
        if not subprocess.call([npm, "install", "--prefix", folder, *quiet, *HOSTS]):
            pin.write_text(wanted, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--install-only", action="store_true", help="run no test")
    options, for_pytest = parser.parse_known_args()
    optional = ["--all"] if os.environ.get("ALL_SERVERS") == "true" else []
    with ThreadPoolExecutor() as pool:
        servers = pool.submit(
            run, sys.executable, PROJECT / ".ci/install-servers", *optional, SERVERS
        )
        for job in (servers, pool.submit(install_hosts), pool.submit(install_project)):
            job.result()
    if not options.install_only:
        os.environ["PATH"] = os.pathsep.join(
            map(str, [SCRIPTS, SERVERS / "bin", *os.get_exec_path()])
        )
        run(PYTHON, "-m", "pytest", "-q", "-n", "auto", "--dist", "worksteal", *for_pytest)


if __name__ == "__main__":
    main()

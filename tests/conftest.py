import os
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("real_servers", "support")

from support import NOT_INSTALLED, SHOP, write  # noqa: E402


def pytest_terminal_summary(terminalreporter):
    """One line says what was skipped, and why."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = sorted({report.longrepr[2].removeprefix("Skipped: ") for report in skipped})
    names = [each.removeprefix(NOT_INSTALLED) for each in reasons if NOT_INSTALLED in each]
    reasons = [each for each in reasons if NOT_INSTALLED not in each]
    reasons += [NOT_INSTALLED + ", ".join(names)] if names else []
    if skipped:
        terminalreporter.write_line(f"Skipped {len(skipped)} tests: {'; '.join(reasons)}")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_user(tmp_path_factory):
    """No test reads the user's settings or writes to their home."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "XDG_", "CODEWEFT_")):
                patch.delenv(name)
        for name in ("HOME", "USERPROFILE"):
            patch.setenv(name, str(home))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        yield


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "repository"
    folder.mkdir()
    return folder


@pytest.fixture
def shop(root):
    return write(root, SHOP)


@pytest.fixture
def only_tools(tmp_path, monkeypatch):
    """An empty folder that is all of PATH, so that neither git nor any real server is found."""
    folder = tmp_path / "tools"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def prelude(tmp_path):
    """Gives an environment in which every Python process first runs some code."""

    def environment(*pieces):
        folder = write(
            Path(tempfile.mkdtemp(dir=tmp_path)), {"sitecustomize.py": "\n".join(pieces)}
        )
        inherited = filter(None, [os.environ.get("PYTHONPATH")])
        return {"PYTHONPATH": os.pathsep.join([str(folder), *inherited])}

    return environment

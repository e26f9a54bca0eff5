import os

import pytest

import scripted_server
from codeweft_lsp.discovery import installed


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """A folder outside the repository, first on PATH."""
    folder = tmp_path / "tools"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return folder


@pytest.fixture
def scripted(tools, root):
    """Makes a scripted server that passes for ty."""

    def make(**script):
        scripted_server.install(tools, "ty", **script)
        return installed("python", root)[0]

    return make

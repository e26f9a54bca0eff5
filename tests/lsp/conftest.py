import json
import os
import sys

import pytest

import scripted_server
from codeweft_lsp.servers.discovery import Finder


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
        scripted_server.install(tools, "ty", silent=True, **script)
        return Finder(root).installed("python")[0]

    return make


@pytest.fixture
def awkward_root(tmp_path):
    real = tmp_path / "réel 100% #1"
    real.mkdir()
    if sys.platform == "win32":
        return real
    (tmp_path / "link").symlink_to(real)
    return tmp_path / "link"


@pytest.fixture
def traps(tmp_path):
    """Scripts to plant. Each leaves a file if it is run, and then the test fails."""
    sprung = tmp_path / "sprung"
    sprung.mkdir()
    marker = {kind: json.dumps(str(sprung / kind)) for kind in ("sh", "py", "js")}
    yield {
        "sh": f'#!/bin/sh\necho "$0 $*" >> {marker["sh"]}\n',
        "py": f"open({marker['py']}, 'a').write(__name__)\n",
        "js": f"require('fs').appendFileSync({marker['js']}, __filename);\n",
    }
    assert {path.name: path.read_text(encoding="utf-8") for path in sprung.iterdir()} == {}

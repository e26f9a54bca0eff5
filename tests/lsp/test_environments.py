"""Finding a Python project's environment, and counting lines as a server does."""

import base64
import hashlib
import os

import pytest

from codeweft_lsp.client.lines import Lines
from codeweft_lsp.servers.setup_context import Scope
from codeweft_lsp.servers.setups.python_environments import environment_of
from support import write


def found(root, **variables):
    root = root.resolve()
    return environment_of(Scope(root, {}, root, False, root, None, variables), root)


@pytest.mark.parametrize(
    ("variable", "mark"),
    [
        ("CONDA_PREFIX", "conda-meta/history"),
        ("VIRTUAL_ENV", "pyvenv.cfg"),
        ("UV_PROJECT_ENVIRONMENT", "pyvenv.cfg"),
    ],
)
def test_a_variable_names_the_environment(root, tmp_path, variable, mark):
    home = tmp_path / "env"
    assert found(root, **{variable: str(home)}) is None
    write(home, {mark: ""})
    assert found(root, **{variable: str(home)}) == home


def test_poetrys_environment_for_this_folder_beats_condas(root, tmp_path):
    digest = hashlib.sha256(os.path.normcase(root.resolve()).encode()).digest()
    own = f"virtualenvs/shop-{base64.urlsafe_b64encode(digest).decode()[:8]}-py3.12"
    others = ["virtualenvs/shop-zzzzzzzz-py3.12/pyvenv.cfg", "conda-meta/history"]
    cache = write(tmp_path / "cache", dict.fromkeys([f"{own}/pyvenv.cfg", *others], ""))
    assert found(root, POETRY_CACHE_DIR=str(cache), CONDA_PREFIX=str(cache)) == cache / own


def test_positions_convert_across_a_line_separator():
    lines = Lines("a\n😀\u2028b\nc", "\u2028")
    for ours, theirs in {(0, 0): (0, 0), (1, 3): (2, 0), (2, 1): (3, 1)}.items():
        assert (lines.to_server(*ours), lines.from_server(*theirs)) == (theirs, ours)

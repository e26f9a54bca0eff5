"""A grammar decides what the index holds, so it is pinned, and an upgrade rebuilds the index."""

import os
import re
import tomllib
from importlib.metadata import requires
from pathlib import Path

from support import PAIR, run, write


def test_every_grammar_is_pinned():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    pinned = {each.split("==")[0] for each in project["project"]["dependencies"] if "==" in each}
    pulled_in = re.findall(r"tree-sitter-[\w-]+", " ".join(requires("tree-sitter-language-pack")))
    assert pulled_in
    assert pinned >= {"tree-sitter-language-pack", *pulled_in}


def test_a_skip_does_not_outlive_the_grammar_that_caused_it(root, tmp_path):
    write(root, {"a.py": PAIR, "A.cs": "class A {}\n"})
    old = {
        "tree_sitter_c_sharp/__init__.py": "def language(): raise ValueError('too old')\n",
        "tree_sitter_c_sharp-0.1.dist-info/METADATA": "",
    }
    path = [str(write(tmp_path / "site", old)), os.environ.get("PYTHONPATH", "")]
    assert "skipped A.cs" in run("build", root, env={"PYTHONPATH": os.pathsep.join(path)}).stderr
    assert "A.cs" not in run("build", root).stderr
    assert "A.cs#A" in run("export", root).stdout

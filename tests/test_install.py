"""The wheel, away from the checkout."""

import json
import os
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from support import chain, run, write

PROJECT = Path(__file__).parents[1]

# What an installer's script for the command does.
LAUNCHER = """
import sys
from importlib.metadata import Distribution
Distribution.at(sys.argv.pop(1)).entry_points["codeweft"].load()()
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    builder = (sys.executable, "-m", "hatchling")
    run("build", "--target", "wheel", "--directory", folder, program=builder, cwd=PROJECT)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "unpacked")
    return folder / "unpacked"


def files_of(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {p.as_posix() for p in paths if not any(n.startswith((".", "__pyc")) for n in p.parts)}


def test_it_holds_every_file_of_the_packages(unpacked):
    shipped = {path for path in files_of(unpacked) if ".dist-info/" not in path}
    assert shipped == files_of(PROJECT / "packages")
    assert {f"{path.partition('/')[0]}/py.typed" for path in shipped} <= shipped


def test_it_answers_in_every_language(unpacked, root):
    script = "function helper() {}\nfunction caller() { helper(); }\n"
    files = dict.fromkeys(["a.js", "b.jsx", "c.ts", "d.tsx"], script + "export {};\n")
    files["e.go"] = "package e\nfunc caller() { helper() }\nfunc helper() {}\n"
    write(root, files | chain(100))
    # -S leaves out the .pth file that leads to the checkout.
    program = (sys.executable, "-S", "-c", LAUNCHER, next(unpacked.glob("*.dist-info")))
    libraries = [str(unpacked), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    env = {"PYTHONPATH": os.pathsep.join(libraries), "PYTHONDONTWRITEBYTECODE": "1"}
    lines = run("export", program=program, env=env, cwd=root).stdout.splitlines()
    edges = [record for record in map(json.loads, lines) if record.get("kind") == "calls"]
    assert {edge["file"] for edge in edges if edge["basis"] == "static"} == {*files, *chain(100)}

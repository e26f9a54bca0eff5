import os
import subprocess
import sys

import pytest

from codeweft_lsp.servers.discovery import Finder
from scripted_server import install

needs_symlinks = pytest.mark.skipif(sys.platform == "win32", reason="symlinks need a privilege")


@pytest.fixture
def found(root, monkeypatch):
    def names(language, *path, root=root):
        monkeypatch.setenv("PATH", os.pathsep.join(map(str, path)))
        return [program.server.name for program in Finder(root).installed(language)]

    return names


def test_the_table_sets_the_order_not_path(found, tmp_path):
    install(tmp_path / "first", "pyright-langserver")
    install(tmp_path / "second", "ty")
    path = tmp_path / "first", tmp_path / "second"
    assert found("python", *path) == ["ty", "pyright"]
    assert found("go", *path) == found("cobol", *path) == []


def test_a_program_in_the_repository_does_not_count(found, root, monkeypatch):
    install(root, "ty")
    install(root / ".venv/bin", "ty")
    monkeypatch.chdir(root)
    assert found("python", root / ".venv/bin", ".venv/bin", ".", "") == []


def test_nor_does_it_hide_a_later_one(found, root, tools):
    install(root / "bin", "ty")
    genuine = install(tools, "ty")
    assert found("python", root / "bin", tools) == ["ty"]
    assert Finder(root).installed("python")[0].executable == genuine


@needs_symlinks
def test_symlinks_do_not_disguise_the_repository(found, root, tools, tmp_path):
    (tools / "ty").symlink_to(install(root / "bin", "ty"))
    (tmp_path / "alias").symlink_to(root)
    assert found("python", tools, tmp_path / "alias/bin") == []
    assert found("python", root / "bin", root=tmp_path / "alias") == []


def test_our_own_environment_counts_even_in_the_repository(found, root, monkeypatch):
    install(root / ".venv/bin", "ty")
    monkeypatch.setattr(sys, "prefix", str(root / ".venv"))
    assert found("python", root / ".venv/bin") == ["ty"]


def test_a_repository_under_our_prefix_is_not_our_environment(found, root, monkeypatch):
    install(root / "bin", "ty")
    monkeypatch.setattr(sys, "prefix", str(root.parent))
    assert found("python", root / "bin") == []


def test_tsc_is_a_server_from_version_7(found, tmp_path):
    install(tmp_path / "old", "tsc", version="Version 5.9.3")
    install(tmp_path / "mute", "tsc", version="")
    install(tmp_path / "new", "tsc", version="Version 10.0.1")
    assert found("tsx", tmp_path / "old", tmp_path / "mute") == []
    assert found("tsx", tmp_path / "old", tmp_path / "new") == ["TypeScript 7"]


def test_typescript_language_server_needs_its_own_tsserver(found, tools):
    install(tools, "typescript-language-server")
    assert found("javascript", tools) == []
    (tools / "node_modules/typescript/lib").mkdir(parents=True)
    (tools / "node_modules/typescript/lib/tsserver.js").touch()
    assert found("javascript", tools) == ["typescript-language-server"]


def test_servers_get_no_path_into_the_repository(root, tools, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([str(root / "bin"), ".", str(tools)]))
    monkeypatch.setenv("PYTHONPATH", str(root))
    environment = Finder(root).environment()
    assert environment["PATH"] == str(tools)
    assert "PYTHONPATH" not in environment


def test_discovery_imports_nothing_slow():
    code = "import sys, codeweft_lsp.servers.selection; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"pygls", "lsprotocol", "anyio"} & set(loaded)

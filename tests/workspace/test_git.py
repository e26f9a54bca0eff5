"""In a checkout, the files that count are those that git tracks, or would."""

import shutil

import pytest

from codeweft.workspace.git.history import History
from codeweft.workspace.git.remote import Remote
from support import PAIR, at_rest, commit, data, git, indexed, posix_only, require, write


@pytest.fixture
def checkout(root):
    commit(root, {"tracked.py": PAIR, "src/kept.py": PAIR, ".gitignore": "build/\n*_gen.py\n"})
    write(root, {"untracked.py": PAIR, "build/out.py": PAIR, "api_gen.py": PAIR})
    (root / "empty/deeper").mkdir(parents=True)
    return at_rest(root)


VIEW = {"tracked.py", "src/kept.py", "untracked.py"}


def test_tracked_and_unignored_files_count(checkout):
    assert indexed(checkout) == VIEW


@pytest.mark.parametrize("path", ["new.py", "empty/deeper/new.py", "new/folder/new.py"])
def test_a_new_file_is_seen(checkout, path):
    assert indexed(write(checkout, {path: PAIR})) == VIEW | {path}


@pytest.mark.parametrize("path", ["tracked.py", "untracked.py"])
def test_a_deleted_file_goes(checkout, path):
    (checkout / path).unlink()
    assert indexed(checkout) == VIEW - {path}
    assert data("stats", checkout)["skipped"] == {}


def test_a_changed_gitignore_is_obeyed(checkout):
    write(checkout, {".gitignore": "untracked.py\n*_gen.py\n"})
    assert indexed(checkout) == {"tracked.py", "src/kept.py", "build/out.py"}


def test_a_folder_that_ignores_itself_can_stop(checkout):
    at_rest(write(checkout, {"out/.gitignore": "*\n", "out/a.py": PAIR}))
    assert indexed(checkout) == VIEW
    assert indexed(write(checkout, {"out/.gitignore": ""})) == VIEW | {"out/a.py"}


def test_info_exclude_is_obeyed(checkout):
    write(checkout, {".git/info/exclude": "untracked.py\n"})
    assert indexed(checkout) == VIEW - {"untracked.py"}


def test_the_users_own_ignore_file_is_obeyed(root, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    at_rest(write(commit(root, {"a.py": PAIR}), {"scratch.py": PAIR}))
    write(tmp_path, {"git/ignore": "scratch.py\n"})
    assert indexed(root) == {"a.py"}


def test_an_ignored_file_is_named_as_skipped_once_it_is_added(checkout):
    git(checkout, "add", "--force", "api_gen.py")
    assert (indexed(checkout), set(data("stats", checkout)["skipped"])) == (VIEW, {"api_gen.py"})


def test_a_worktree_is_a_root_of_its_own(checkout):
    worktree = checkout / "trees/feature"
    git(checkout, "worktree", "add", worktree)
    write(worktree, {"feature.py": PAIR})
    assert indexed(at_rest(worktree)) == {"tracked.py", "src/kept.py", "feature.py"}
    assert indexed(checkout) == VIEW
    write(checkout, {".git/info/exclude": "feature.py\n"})
    assert indexed(worktree) == {"tracked.py", "src/kept.py"}


def test_submodules_and_nested_repositories_are_skipped_by_name(checkout, tmp_path):
    library = commit(tmp_path / "library", {"index.js": "export function f() {}\n"})
    require("sed")  # `git submodule` is a shell script
    git(checkout, "-c", "protocol.file.allow=always", "submodule", "add", library, "chart.js")
    commit(checkout / "nested", {"inner.py": PAIR})
    assert indexed(checkout) == VIEW
    assert set(data("stats", checkout)["skipped"]) == {"chart.js/", "nested/"}
    assert indexed(checkout / "chart.js") == {"index.js"}


def test_a_subfolder_obeys_the_ignore_files_above_it(checkout):
    folder = at_rest(write(checkout / "app", {"a.py": PAIR, "a_gen.py": PAIR}))
    assert indexed(folder) == {"a.py"}
    write(checkout, {".gitignore": ""})
    assert indexed(folder) == {"a.py", "a_gen.py"}


def test_an_ignored_folder_can_be_indexed_by_naming_it(checkout):
    assert indexed(write(checkout / "build/lib", {"a.py": PAIR})) == {"a.py"}


def test_a_hooks_variables_do_not_lead_to_another_checkout(checkout, tmp_path, monkeypatch):
    other = commit(tmp_path / "other", {"api_gen.py": PAIR})
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
    assert indexed(write(checkout, {"new.py": PAIR})) == VIEW | {"new.py"}


@posix_only
def test_a_helper_that_the_repository_names_is_not_run(checkout, tmp_path):
    helper, trace = tmp_path / "helper", tmp_path / "helper.ran"
    write(tmp_path, {"helper": '#!/bin/sh\n: > "$0.ran"\n'})
    helper.chmod(0o755)
    git(checkout, "config", "core.fsmonitor", helper)
    assert indexed(checkout) == VIEW
    assert not trace.exists()
    git(checkout, "status")
    assert trace.exists(), "git itself should run it"


def test_git_status_stays_clean(root):
    assert indexed(commit(root, {"a.py": PAIR})) == {"a.py"}
    assert git(root, "status", "--porcelain") == ""


def test_without_the_git_program_ignore_files_still_count(root, monkeypatch):
    write(commit(root, {"a.py": PAIR, ".gitignore": "b.py\n"}), {"b.py": PAIR, ".git/c.py": PAIR})
    monkeypatch.setenv("PATH", str(root / "nowhere"))
    assert indexed(root) == {"a.py"}


@posix_only
def test_a_broken_checkout_is_a_plain_folder(checkout):
    shutil.rmtree(checkout / ".git/objects")
    assert indexed(write(checkout, {"new.py": PAIR})) == VIEW | {"new.py"}


def test_a_checkout_that_git_distrusts_says_so_until_it_is_trusted(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(tmp_path, {"config": ""}) / "config"))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    write(checkout, {"new.py": PAIR})
    assert "safe.directory" in data("stats", at_rest(checkout))["skipped"][".git/"]
    write(tmp_path, {"config": "[safe]\ndirectory = *\n"})
    assert (indexed(checkout), data("stats", checkout)["skipped"]) == (VIEW | {"new.py"}, {})


def test_what_a_sparse_checkout_leaves_out_is_named(root):
    commit(root, dict.fromkeys(("apps/web/a.py", "apps/cli/deep/b.py", "libs/c.py"), PAIR))
    git(root, "sparse-checkout", "set", "--cone", "apps/web")
    assert indexed(at_rest(root)) == {"apps/web/a.py"}
    assert set(data("stats", root)["skipped"]) == {"apps/cli/", "libs/"}
    assert data("grep", "helper", root)["audit"]["notes"] == ["2 not searched (cli, libs)"]
    git(root, "sparse-checkout", "disable")
    assert (len(indexed(root)), data("stats", root)["skipped"]) == (3, {})


@pytest.mark.parametrize("name", ["GIT_ICASE_PATHSPECS", "GIT_OBJECT_DIRECTORY"])
def test_neither_variables_nor_settings_hide_the_history(checkout, monkeypatch, name):
    git(checkout, "config", "log.showRoot", "false")
    monkeypatch.setenv(name, "1")
    [first] = History(checkout).touching(["tracked.py"], "HEAD")
    assert "src/kept.py" in first.paths


@pytest.mark.parametrize(("theirs", "ours"), [("sha256", "sha1"), ("sha1", "sha256")])
@pytest.mark.parametrize("digits", [0, 10, 64])
def test_a_remote_may_have_either_kind_of_id(root, tmp_path, monkeypatch, theirs, ours, digits):
    git(root, "init", f"--object-format={theirs}")
    head = git(commit(root, {"a.py": PAIR}), "rev-parse", "HEAD").strip()
    monkeypatch.setenv("GIT_DEFAULT_HASH", ours)
    remote = Remote(root.as_uri(), head[:digits], tmp_path / "copy")
    assert head.startswith(remote.state())
    assert remote.check_out() == head

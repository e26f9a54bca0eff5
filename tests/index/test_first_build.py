"""A first build in stages, and one that starts from another worktree's index."""

import pytest

import codeweft
from codeweft.api import Repository
from codeweft.index.index import Index
from codeweft.index.stages import StagedBuild
from support import SHOP, cold_export, commit, export, git, write

TEST = "from shop.prices import add_tax\n\n\ndef test_tax():\n    add_tax(1)\n"
FILES = SHOP | {"tests/test_tax.py": TEST, "README.md": "# Zebra crossing\n"}


@pytest.fixture
def between_stages(root, monkeypatch):
    """Runs a check once the sources are indexed, and before the rest is."""
    monkeypatch.setattr("codeweft.index.stages._WORTH_A_STAGE", 1)
    monkeypatch.setattr("codeweft.workspace.files.reading._SECOND", 1)  # trust fresh stamps
    index = Index(write(root, FILES))
    stages = StagedBuild(index)

    def run(check, before="refresh"):
        def checked(jobs):
            delattr(index, before)
            check(Repository(index, stages=stages))
            getattr(index, before)(jobs)

        setattr(index, before, checked)
        stages.run(None)
        assert export(root) == cold_export(root)

    return run


def test_a_search_is_answered_from_the_sources_and_says_what_is_pending(between_stages):
    def check(repository):
        reply = repository.lookup("add_tax")
        assert reply.result.hits[0].id == "shop/prices.py#add_tax"
        assert "2 tests, docs and other files are not indexed yet" in reply.audit.notes

    between_stages(check)


def test_a_search_does_not_wait_for_edges(between_stages):
    def check(repository):
        reply = repository.lookup("add tax to an amount")
        assert reply.result.hits[0].id == "shop/prices.py#add_tax"
        assert reply.audit.notes[0].endswith("not indexed yet, nor are callers")

    between_stages(check, before="link")


@pytest.mark.parametrize("before", ["link", "refresh"])
def test_a_list_of_callers_waits_for_the_whole(between_stages, before):
    def check(repository):
        [test] = repository.trace("add_tax", direction="reverse").result.tests
        assert test.symbol.name == "test_tax"

    between_stages(check, before)


def test_a_build_that_ended_before_linking_is_finished_with_nothing_left_to_read(root):
    Index(write(root, FILES)).build_first_stage(None, lambda _: frozenset(["README.md"]))
    (root / "README.md").unlink()
    assert export(root) == cold_export(root)


def test_a_miss_waits_for_the_whole(between_stages):
    def check(repository):
        assert repository.lookup("zebra crossing").result.hits[0].file == "README.md"

    between_stages(check)


def test_an_edit_between_the_stages_is_seen(between_stages, root):
    def check(repository):
        write(root, {"shop/prices.py": "\n" + SHOP["shop/prices.py"]})
        assert repository.lookup("add_tax").result.hits[0].line == 2

    between_stages(check)


def test_a_new_worktree_reads_only_what_differs_from_its_sibling(root, tmp_path):
    write(commit(root, FILES), {"shop/draft.py": "def draft(): ...\n"})
    codeweft.open(root).build()
    git(root, "worktree", "add", "--detach", tmp_path / "next")
    worktree = write(tmp_path / "next", {"shop/prices.py": "def with_tax(): ...\n"})
    assert set(Index(worktree).refresh().changed) == {"shop/draft.py", "shop/prices.py"}
    assert export(worktree) == cold_export(worktree)


def test_blast_leaves_the_index_as_it_was(root):
    write(commit(root, FILES), {"shop/prices.py": "def with_tax(): ...\n"})
    assert codeweft.open(root).changes().result.broken
    assert export(root) == cold_export(root)

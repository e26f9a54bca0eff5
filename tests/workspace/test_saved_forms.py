"""Our own files, as editors and web pages leave them."""

import shutil
from pathlib import Path

import codeweft
from codeweft.workspace.concept_pages import stale_pages
from codeweft.workspace.user_config import server_commands
from support import write


def test_spaces_at_the_ends_of_a_pages_lines_change_nothing(shop):
    shutil.copytree(Path(__file__).parents[1] / "formats/deep-1", shop / ".codeweft")
    page, before = shop / ".codeweft/concepts/cart.md", codeweft.open(shop).overview().result
    page.write_bytes(page.read_bytes().replace(b"\n", b"  \n"))
    assert codeweft.open(shop).overview().result.concepts == before.concepts
    assert ".codeweft/concepts/cart.md" in stale_pages(write(shop, {"shop/cart.py": ""}))


def test_a_pasted_command_may_have_spaces_that_do_not_break(root, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    write(tmp_path, {"codeweft/config.toml": '[servers]\npython =\xa0"ty\xa0server"\n'})
    assert server_commands(root) == {"python": "ty server"}

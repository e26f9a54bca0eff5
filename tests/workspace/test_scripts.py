"""Sources that their extension does not give away."""

import pytest

from codeweft.workspace.discovery import listing
from codeweft_sitter.language import source_language
from support import PAIR, at_rest, calls, cold_export, commit, data, export, indexed, write

SCRIPT = "#!/bin/sh\ngreet() {\n  echo hello\n}\nmain() {\n  greet\n}\n"


@pytest.mark.parametrize(
    ("first_line", "name"),
    [
        ("#!/bin/sh", "bash"),
        ("#! /bin/bash -eu\r", "bash"),
        ("#!/usr/bin/env -S LC_ALL=C bash -e", "bash"),
        ("#!/usr/bin/env lua5.4", "lua"),
        ("#!/usr/bin/env Rscript", "r"),
        ("#!/usr/bin/perl", None),
        ("#!/usr/bin/env", None),
        ("#!/opt/sh/make -f", None),
        ("# sh", None),
    ],
)
def test_the_first_line_names_the_language(first_line, name):
    assert getattr(source_language("bin/tool", f"{first_line}\nbash\n"), "name", None) == name


def test_scripts_and_capital_extensions_are_indexed(root):
    write(root, {"bin/tool": SCRIPT, "OLD.PY": PAIR, "LICENSE": "Free.\n", "tool.in": SCRIPT})
    assert indexed(root) == {"bin/tool", "OLD.PY"}
    assert ("bin/tool#main", "bin/tool#greet", "static") in calls(root)


def test_an_edit_in_place_makes_and_unmakes_a_script(root):
    commit(root, {"a.py": PAIR, "tool": "words\n"})
    for text, files in ((SCRIPT, {"a.py", "tool"}), ("words\n", {"a.py"})):
        write(at_rest(root), {"tool": text})
        assert (indexed(root), data("stats", root)["skipped"]) == (files, {})
        assert export(root) == cold_export(root)


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        (SCRIPT, SCRIPT.replace("hello", "bye"), {"tool#greet"}),
        ("words\n", SCRIPT, {"tool#greet", "tool#main"}),
        (SCRIPT, "words\n", {"tool#greet", "tool#main"}),
    ],
)
def test_changes_to_a_script_are_found(root, before, after, changes):
    write(commit(root, {"a.py": PAIR, "tool": before}), {"tool": after})
    found = {each["symbol"]["id"] for each in data("diff", root)["changes"]}
    assert found - {"tool"} == changes


def test_only_the_least_deep_of_very_many_files_are_opened(root, monkeypatch):
    monkeypatch.setattr(listing, "_MAX_OPENED", 2)
    write(root, dict.fromkeys(("a/deep/one", "z", "bin/two"), SCRIPT))
    assert indexed(root) == {"z", "bin/two"}


def test_a_script_does_not_stand_for_the_module_that_it_is_named_after(root):
    ruby = {"tool": '#!/usr/bin/ruby\nrequire_relative "tool"\n', "tool.rb": "class A; end\n"}
    write(root, ruby | {"bin/black": "#!/usr/bin/python3\nimport black\nblack.main()\n"})
    found = {(each["from"], each["to"]) for each in export(root) if each.get("kind") == "imports"}
    assert found == {("tool", "tool.rb"), ("bin/black", "external:black")}


def test_a_packages_command_leads_to_its_script(root):
    write(root, {"package.json": '{"bin": {"a": "bin/a"}}', "bin/a": "#!/usr/bin/env node\nf()\n"})
    assert [each["to"] for each in export(root) if each.get("kind") == "handles"] == ["bin/a"]


def test_a_script_is_required_only_while_it_is_in_the_same_language(root):
    write(root, {"a.js": 'require("./run");\n'})
    for interpreter, imported in (("node", ["run"]), ("python3", []), ("node", ["run"])):
        write(root, {"run": f"#!/usr/bin/env {interpreter}\nf()\n"})
        assert [each["to"] for each in export(root) if each.get("kind") == "imports"] == imported

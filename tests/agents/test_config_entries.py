"""Adding to and removing from text, whatever its layout."""

import json
import random
import re
import tomllib

import pytest

from codeweft.agents.configs import jsonc, undo
from codeweft.agents.configs.entries import Item, Member, Section, Table
from codeweft.agents.configs.undo import UndoLog

SERVER = Member(("servers", "ours"), {"command": "x", "args": ["a"]})
HOOK = Item(("hooks", "Stop"), {"command": "our hook"}, "our hook")
TABLE = Table(("servers", "ours"), {"command": "x", "args": ["a"]})


def added(text, *entries):
    return undo.add(text, UndoLog(), entries)


def removed_by_form(text, log):
    """As when the user has edited the file since."""
    return undo.remove(text, UndoLog(entries=log.entries), lambda _: True)[0]


def untidy(value, rng):
    def gap():
        return rng.choice(["", "", " ", "\n", "\n\t", "\r\n  ", " // a, } b\n", " /* ] */ "])

    if not isinstance(value, dict | list):
        return json.dumps(value)
    is_object = isinstance(value, dict)
    pairs = value.items() if is_object else ((None, each) for each in value)
    items = [
        f"{gap()}{f'{json.dumps(key)}{gap()}:' * is_object}{gap()}{untidy(each, rng)}{gap()}"
        for key, each in pairs
    ]
    inside = ",".join(items) + "," * bool(items and rng.random() < 0.3) + gap()
    return f"{{{inside}}}" if is_object else f"[{inside}]"


def comments(text):
    return re.findall(r"// a, } b|/\* ] \*/", text)


@pytest.mark.parametrize("seed", range(6))
def test_any_layout_of_json_gains_only_ours_and_loses_it_again(seed):
    rng = random.Random(seed)
    for _ in range(80):
        choices = {
            "url": ["http://x/*y*/", '"}'],
            "servers": [{}, {"other": {"args": []}}],
            "hooks": [{}, {"Stop": []}, {"Stop": [{"command": "theirs"}], "Start": [1]}],
        }
        keys = rng.sample(list(choices), rng.randrange(4))
        value = {key: rng.choice(choices[key]) for key in keys}
        text = untidy(value, rng)
        wired, log = added(text, SERVER, HOOK)

        hooks = value.get("hooks", {})
        assert jsonc.parse(wired).value == value | {
            "servers": value.get("servers", {}) | {"ours": SERVER.value},
            "hooks": hooks | {"Stop": [*hooks.get("Stop", []), HOOK.value]},
        }
        characters = iter(wired)
        assert all(each in characters for each in text), "nothing is taken out or moved"
        assert undo.add(wired, log, [SERVER, HOOK]) == (wired, log)
        assert undo.remove(wired, log, lambda _: True)[0] == text
        bare = removed_by_form(wired, log)
        assert (jsonc.parse(bare).value, comments(bare)) == (value, comments(text))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n\t"a": 1 // one\n}', '{\n\t"a": 1, // one\n\t"b": [\n\t\t2\n\t]\n}'),
        ('{\r\n "a": 1,\r\n}\r\n', '{\r\n "a": 1,\r\n "b": [\r\n  2\r\n ],\r\n}\r\n'),
        ('{"a": 1}', '{"a": 1, "b": [2]}'),
        ("// none yet\n", '// none yet\n{\n  "b": [\n    2\n  ]\n}\n'),
    ],
)
def test_a_member_is_laid_out_like_its_neighbours(before, after):
    wired, log = added(before, Member(("b",), [2]))
    assert (wired, removed_by_form(wired, log)) == (after, before)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "model = 'x'  # no newline",
        "servers.other.command = 'y'\r\n",
        "[servers.other]\ncommand = 'y'\n\n[tui]\n# last\n",
        "servers = { other = { command = 'y' } }\n",
    ],
)
def test_a_table_goes_into_any_toml(text):
    wired, log = added(text, TABLE)
    before = tomllib.loads(text)
    assert tomllib.loads(wired) == before | {
        "servers": before.get("servers", {}) | {"ours": TABLE.value}
    }
    assert undo.remove(wired, log, lambda _: True)[0] == text
    assert tomllib.loads(removed_by_form(wired, log)) == before


def test_what_an_earlier_version_wrote_is_replaced_and_can_still_be_undone():
    for text, old, new in (
        ("{}", Member(("a", "b"), 1), Member(("a", "b"), 2)),
        ("# Title\n", Section("old words"), Section("new words")),
    ):
        updated, log = undo.add(*added(text, old), [new])
        assert updated == added(text, new)[0]
        assert undo.remove(updated, log, lambda _: True)[0] == text


def test_a_section_that_was_reflowed_is_ours_and_one_that_was_reworded_is_not():
    section = Section("one two")
    text, log = added("Mine.\n", section)
    assert removed_by_form(text.replace("one two", "\none\ntwo\n"), log) == "Mine.\n"
    reworded = text.replace("two", "three")
    assert added(reworded, section)[0] == removed_by_form(reworded, log) == reworded

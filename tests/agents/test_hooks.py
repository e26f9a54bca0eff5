"""Hooks, run from the commands that `init` wrote, with the payloads that hosts send."""

import json
import re
import shutil

import pytest

from codeweft.agents.hooks import run as hooks
from codeweft.agents.install.hosts import HOSTS
from codeweft.index.index import Index
from support import (
    PATIENCE,
    SHOP,
    chain,
    commit,
    contents,
    finish,
    posix_only,
    printed,
    require,
    run,
    start,
    write,
)

EDITED = {"shop/prices.py": "def add_tax(amount, rate):\n    return amount * rate\n"}
PATCH = "*** Begin Patch\n*** Update File: shop/prices.py\n@@\n*** End Patch"
FILE = {"file_path": "shop/prices.py"}
EDITS = {
    "claude": {"tool_name": "Edit", "tool_input": FILE},
    "codex": {"tool_name": "apply_patch", "tool_input": {"command": PATCH}},
    "cursor": {"tool_name": "Write", "tool_input": FILE, "cursor_version": "3"},
    "gemini": {"tool_name": "replace", "tool_input": FILE},
    "copilot": {"toolName": "edit", "toolArgs": '{"path": "shop/prices.py"}'},
    "grok": {"toolName": "search_replace", "toolInput": FILE},
}
CONTEXT_AT = {"cursor": "additional_context", "copilot": "additionalContext"}


@pytest.fixture
def built(root):
    printed("build", commit(root, SHOP))
    return root


def says(root, event, host="", **fields):
    payload = {"session_id": "one", "cwd": str(root), **fields}
    return hooks.respond([event, host], json.dumps(payload).encode())


def commands(root, host):
    printed("init", root, "--agents", host, "--no-build")
    text = (root / HOSTS[host].hooks.path).read_text()
    return {event: line for line, event in re.findall(r'"(codeweft hook (\w+)[^"]*)"', text)}


def shell(command, root, payload):
    process = start("-c", command, program=[require("sh")], cwd=root)
    return finish(process, stdin=json.dumps(payload)).stdout


@posix_only
@pytest.mark.parametrize("host", [h.id for h in HOSTS.values() if h.hooks and h.hooks.entry])
def test_each_written_hook_answers_in_its_hosts_form(built, tmp_path, host):
    written, row = commands(built, host), HOSTS[host].hooks
    assert written.keys() == row.events.keys()
    write(built, EDITED)
    expected = {"start": "cart.py  Cart", "prompt": "shop/prices.py:1", "edit": "shop/cart.py:6"}
    for event, command in written.items():
        payload = EDITS[host] if event == "edit" else {"prompt": "Why is add_tax slow?"}
        output = shell(command, built, payload)
        if event in ("stop", "compact"):
            assert output == ""
        elif host == "kiro":
            assert output.startswith("codeweft")
        elif host in CONTEXT_AT:
            output = json.loads(output)[CONTEXT_AT[host]]
        else:
            output = json.loads(output)["hookSpecificOutput"]
            assert output["hookEventName"] == row.events[event]
            output = output["additionalContext"]
        assert expected.get(event, "") in output
    assert "current" in printed("check", built)

    (tmp_path / "bin/codeweft").unlink()
    assert [shell(command, built, {}) for command in written.values()] == [""] * len(written)


@posix_only
def test_the_opencode_plugin_passes_on_what_the_hooks_say(built, tmp_path):
    require("node")
    printed("init", built, "--agents", "opencode", "--no-build")
    shutil.copy(built / ".opencode/plugins/codeweft.js", tmp_path / "plugin.mjs")
    script = """
        import { Codeweft } from "./plugin.mjs";
        const on = await Codeweft({ directory: process.argv[1] }), sessionID = "s";
        const parts = [{ id: "prt_1", type: "text", text: "Where is Cart.total?" }];
        const result = { output: "Done." }, args = { filePath: "shop/prices.py" };
        await on["chat.message"]({ sessionID }, { parts });
        await on["tool.execute.after"]({ tool: "edit", sessionID, args }, result);
        await on.event({ event: { type: "session.idle", properties: { sessionID } } });
        console.log(JSON.stringify([...parts.map((part) => part.text), result.output]));"""

    def texts():
        arguments = "--input-type=module", "-e", script, built
        return json.loads(run(*arguments, program=["node"], cwd=tmp_path).stdout)

    write(built, EDITED)
    _, context, output = texts()
    assert ("Chief parts" in context, "Cart.total  shop/cart.py:5" in context) == (True, True)
    assert output.endswith("add_tax (signature, body): Cart.total  shop/cart.py:6")
    (tmp_path / "bin/codeweft").unlink()
    assert texts() == ["Where is Cart.total?", "Done."]


@pytest.mark.parametrize(
    ("prompt", "symbol"),
    [
        ("Make add_tax round up", "add_tax"),
        ("what does `main` print?", "main"),
        ("Where do we add the tax?", "add_tax"),
        ('File "/srv/shop/cart.py", line 6, in total', "Cart.total"),
        ("main", None),
        ("What is the total cost of the main cart?", None),
        ("Thanks, now commit and push to main.", None),
    ],
)
def test_a_prompt_is_answered_only_on_a_strong_match(built, prompt, symbol):
    found = re.findall(r"(?m)^  (\D\S*)", says(built, "prompt", prompt=prompt))
    assert found == [symbol] * bool(symbol)


def test_a_quoted_error_is_matched_and_small_talk_is_not(built):
    write(
        built, {"ask.py": 'def ask():\n    print("Are you sure?", "the basket holds no goods")\n'}
    )
    assert says(built, "prompt", prompt="Are you sure?") == ""
    assert "ask.py:1" in says(built, "prompt", prompt="ValueError: the basket holds no goods")


def test_a_session_hears_a_thing_once_until_it_forgets(built):
    write(built, EDITED)
    asks = [("start", {}), ("prompt", {"prompt": "add_tax"}), ("edit", EDITS["claude"])]
    for more, is_told in (({}, True), ({}, False), ({"session_id": "two"}, True)):
        assert [bool(says(built, event, **f | more)) for event, f in asks] == [is_told] * 3
    assert not says(built, "start", source="resume")
    assert says(built, "start", source="compact")
    assert says(built, "prompt", prompt="add_tax")


def test_cursor_running_the_hooks_of_claude_code_hears_each_once_in_its_own_form(built):
    assert says(built, "prompt", "claude", prompt="add_tax", cursor_version="3") == ""
    assert "additional_context" in json.loads(says(built, "start", "claude", cursor_version="3"))
    assert says(built, "start", "cursor", cursor_version="3") == ""


def test_the_end_of_a_turn_speaks_only_to_a_host_that_hears_it(built):
    printed("notes", "propose", "on")
    assert says(built, "stop", "codex", session_id="other") == ""
    assert "notes add" in says(built, "stop", "claude")


def test_an_edit_tells_what_it_broke_and_nothing_of_other_files(built):
    write(built, {"shop/prices.py": "", "shop/cart.py": SHOP["shop/cart.py"].replace("10", "11")})
    assert says(built, "edit", tool_name="Read", tool_input=FILE) == ""
    assert says(built, "edit", **EDITS["claude"]).splitlines() == [
        "codeweft: broken since the last commit:",
        "  add_tax (removed): Cart.total  shop/cart.py:6; shop/cart.py:1  (imports)",
    ]


def test_without_git_an_edit_tells_who_uses_the_file(shop):
    printed("build", shop)
    assert "shop/prices.py: Cart.total  shop/cart.py:6" in says(shop, "edit", **EDITS["claude"])


def test_every_hook_keeps_to_its_budget(root):
    names = [f"long_name_{'é' * 60}_{n}" for n in range(40)]
    user = "import lib\n" + "".join(f"def use_{name}(): lib.{name}()\n" for name in names)
    files = {f"part{n}/{'x' * 90}.py": "" for n in range(20)} | {"user.py": user}
    printed("build", commit(root, files | {"lib.py": "".join(f"def {n}(): 1\n" for n in names)}))
    write(root, {"lib.py": "".join(f"def {name}(): 2\n" for name in names)})
    for event in ("start", "prompt", "edit"):
        output = says(root, event, prompt=" ".join(names), tool_input={"path": "lib.py"})
        assert 0 < len(output.encode()) <= hooks.BUDGETS[event]
    assert output.endswith("and more")


def test_no_hook_starts_a_cold_build_or_a_refresh_as_large(shop):
    before = contents(commit(shop, SHOP))
    assert [says(shop, event, prompt="add_tax", **FILE) for event in hooks.BUDGETS] == [""] * 6
    assert contents(shop) == before
    printed("build", shop)
    write(shop, chain(250))
    assert says(shop, "start") == ""
    assert "added m0.py" in run("check", shop, status=1).stdout


def test_a_hook_gives_up_on_a_writer_and_on_input_that_never_ends(built):
    write(built, EDITED)
    with Index(built).lock("write"), start("hook", "start", cwd=built) as unfed:
        assert run("hook", "start", cwd=built, stdin="{}").stdout == ""
        assert unfed.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"\xff\xfe\0",
        b"[" * 100_000,
        b"null",
        b'{"cwd": 7, "prompt": {"a": 1}, "session_id": [], "tool_input": [1], "source": {}}',
        b'{"cwd": "/no/such\\u0000", "prompt": "\\ud800 \\u0000 (", "file_path": "../\\u0000"}',
    ],
    ids=range(6),
)
def test_any_payload_is_taken(built, monkeypatch, payload):
    monkeypatch.chdir(built)
    output = [hooks.respond([event], payload) for event in hooks.BUDGETS]
    assert list(map(bool, output)) == [True, True, False, False, False, False]


def test_a_damaged_index_and_words_of_a_later_version_end_in_silence(built):
    assert run("hook", "later", "claude", "--flag", cwd=built, stdin="{}").stdout == ""
    for path in built.glob(".codeweft/cache/*.db"):
        path.write_bytes(b"damaged" * 1000)
    done = run("hook", "start", cwd=built, stdin="{}")
    assert (done.stdout, done.stderr) == ("", "")


def test_after_a_compaction_the_next_prompt_brings_the_map_again(built):
    assert "cart.py  Cart" in says(built, "start")
    assert says(built, "prompt", prompt="Go on") == ""
    assert says(built, "compact") == ""
    assert "cart.py  Cart" in says(built, "prompt", prompt="Go on")
    assert says(built, "prompt", prompt="Go on") == ""


def test_our_own_map_before_a_prompt_is_no_part_of_it(built):
    prompt = f"<hook_context>{says(built, 'start')} `add_tax`</hook_context>\n\nGo on"
    assert says(built, "prompt", prompt=prompt) == ""


def test_a_task_gets_the_code_that_fits_once(built):
    prompt = "The sales tax that we add to an amount is too high"
    assert "return amount * 1.2" in says(built, "prompt", prompt=prompt)
    assert says(built, "prompt", prompt=prompt) == ""


def test_an_edit_names_the_tests_to_run(built):
    test = "from shop.prices import add_tax\n\n\ndef test_tax():\n    add_tax(1)\n"
    commit(built, {"pytest.ini": "", "test_prices.py": test})
    write(built, {"shop/prices.py": SHOP["shop/prices.py"].replace("1.2", "1.3")})
    assert "pytest test_prices.py" in says(built, "edit", **EDITS["claude"])


def test_one_chance_word_brings_no_code(built):
    assert says(built, "prompt", prompt="thanks, that amount of detail looks good") == ""

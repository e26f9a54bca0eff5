"""What is sent, and how often."""

import re
import signal
import threading

import pytest

from codeweft.deep import run as deep_run
from codeweft.deep.llm.client import Limits
from codeweft.deep.llm.endpoint import endpoint
from codeweft.deep.secrets import likely_secret
from codeweft.index.index import Index
from scripted_model import KEY, Status, Text
from support import (
    INTERRUPTIBLE,
    PATIENCE,
    SHOP,
    chain,
    finish,
    posix_only,
    printed,
    run,
    start,
    write,
)

LONG = "".join(
    f"def step{n}(value):\n    return value + {n}  # {'and so on ' * 20}\n\n\n" for n in range(60)
)


def edit(root, path, old, new):
    write(root, {path: (root / path).read_text().replace(old, new)})


def test_a_dry_run_foretells_the_run_and_keeps_nothing(model, deepen, shop):
    write(shop, {"long.py": LONG})
    planned = deepen("--dry-run")
    assert not model.requests
    assert [path.name for path in (shop / ".codeweft").iterdir()] == ["cache"]
    done = deepen()
    assert (planned["files"], planned["calls"]) == (done["files"], done["calls"])
    assert done["inputTokens"] < planned["inputTokens"]
    assert deepen("--dry-run")["calls"] == 0


def test_a_dry_run_needs_no_model(shop):
    said = printed("build", "--deep", "--dry-run", "--token-ceiling", 100, shop)
    assert "\nshop/cart.py  1 call\n" in said
    assert "would send 3 files in 5 calls, about " in said
    assert "over the ceiling of 100" in said


def test_after_an_edit_only_what_depends_on_it_is_asked(model, deepen, shop):
    write(shop, {"shop/prices.py": SHOP["shop/prices.py"] + "\n\ndef refund(x):\n    return -x\n"})
    deepen(), model.taken()
    edit(shop, "shop/prices.py", "1.2", "1.25")
    deepen()
    file, page = model.taken()
    assert (file.subject, file.symbols) == ("shop/prices.py", {"s1": "add_tax"})
    assert page.subject == "page"
    assert "- shop/prices.py: " in page.prompt
    edit(shop, "shop/prices.py", "1.25", "1.2")
    assert deepen()["calls"] == 0


def test_a_file_saved_another_way_is_not_asked_again(deepen, shop):
    deepen()
    write(shop, {"shop/cart.py": SHOP["shop/cart.py"].replace("\n", "\r\n").encode("utf-16")})
    assert deepen()["calls"] == 0


def test_another_model_is_asked_afresh_and_the_old_summaries_stay_till_then(model, deepen, shop):
    deepen()
    report = deepen("--model", "other", "--token-ceiling", 1, stops=True)
    assert (report["calls"], report["summaries"]) == (0, 7)
    assert deepen("--model", "other")["calls"] == 5
    assert deepen()["calls"] == 0


def test_a_long_file_is_split_between_symbols(model, deepen, root):
    write(root, {"long.py": LONG})
    assert deepen("--context-tokens", 2048)["summaries"] == 61
    *parts, whole, _ = model.taken()
    assert all(len(each.prompt) // 3 + 512 <= 2048 for each in (*parts, whole))
    sources = [each.prompt.split("<source>\n")[1].split("\n</source>")[0] for each in parts]
    assert all(source.startswith("def ") for source in sources)
    assert sorted("\n".join(sources).split("\n")) == sorted(LONG.splitlines())
    assert deepen()["calls"] == 0
    edit(root, "long.py", "value + 31", "value - 31")
    deepen("--context-tokens", 2048)
    part, whole, _ = model.taken()
    assert (part.symbols, whole.subject) == ({"s1": "step31"}, "long.py")


@pytest.mark.parametrize(
    ("provider", "said"),
    [
        ("openai", "This model's maximum context length is 1000 tokens"),
        ("openai", "the request exceeds the available context size"),
        ("anthropic", "prompt is too long: 2000 tokens > 1000 maximum"),
    ],
)
def test_it_splits_further_if_the_context_is_smaller(model, deepen, root, said):
    write(root, {"long.py": LONG, "wide.py": f"DATA = [{'1, ' * 2000}]\n" + "x = 1\n" * 99})
    model.script = lambda request: len(request.prompt) > 4000 and Status(400, said)
    report = deepen()
    assert (report["failed"], report["summaries"]) == ({}, 62)
    model.taken(), deepen()
    assert not model.requests


def test_the_ceiling_holds_and_the_next_run_goes_on(model, deepen, root):
    write(root, chain(20))
    report = deepen("--token-ceiling", 1500, stops=True)
    assert "ceiling of 1,500 tokens" in report["stopped"]
    assert 0 < report["inputTokens"] + report["outputTokens"] <= 1500
    assert all(each.body["max_completion_tokens"] < 1500 for each in model.requests)
    rest = deepen()["files"]
    assert sorted([*report["files"], *rest]) == sorted(chain(20))


def test_calls_overlap_up_to_the_bound(model, deepen, root):
    write(root, chain(10))
    three_at_once, running, seen = threading.Barrier(3, timeout=PATIENCE), set(), []

    def script(request):
        running.add(request.arrived)
        seen.append(len(running))
        if request.subject not in ("m0.py", "page"):
            three_at_once.wait()
        running.remove(request.arrived)

    model.script = script
    assert not deepen("--concurrency", 3)["failed"]
    assert max(seen) == 3


def test_a_server_that_fails_every_request_is_left_alone(model, deepen, root):
    write(root, chain(20))
    model.script = lambda _: Status(400, "no credit")
    assert "5 requests in a row failed" in deepen(stops=True)["stopped"]
    assert len(model.requests) == 5


def test_a_run_that_gets_nothing_usable_fails(model, deepen, shop):
    model.script = lambda _: Text("Hello")
    assert "no reply held a summary" in deepen(stops=True)["stopped"]


def test_progress_counts_calls_and_tokens(model, shop):
    told, where = [], endpoint("openai", "scripted", model.url)
    deep_run.deepen(Index(shop, told.append), where, where.model, Limits(10**6, 8000, 1), False)
    stages = "\n".join(map(str, told))
    assert re.search(r"summarizing sources: 2 of 3 calls, [1-9]\d+ tokens", stages)
    assert "writing concept pages: 1 of 2 calls" in stages


@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_resumes(model, deepen, shop, prelude, how):
    reached, released = threading.Event(), threading.Event()

    def script(request):
        if request.subject == "shop/prices.py":
            reached.set(), released.wait(PATIENCE)

    model.script = script
    flags = ("--concurrency", 1, *model.flags)
    process = start("build", "--deep", *flags, shop, env=prelude(INTERRUPTIBLE))
    assert reached.wait(PATIENCE)
    process.send_signal(getattr(signal, how))
    done = finish(process, 1 if how == "SIGINT" else -signal.SIGKILL)
    released.set()
    assert ("interrupted" in done.stderr and "2 calls" in done.stdout) == (how == "SIGINT")
    with (shop / ".codeweft/state/answers-1.jsonl").open("a") as file:
        file.write('{"key":"half')
    assert deepen()["files"] == {"shop/prices.py": 1}
    assert deepen()["calls"] == 0


def test_only_indexed_code_without_secrets_is_sent(model, deepen, shop):
    private = "def hidden():\n    return 'PRIVATE'\n"
    write(shop, dict.fromkeys(["ignored.py", "out/x.py", "vendor/x.py", "secrets.py"], private))
    write(shop, {".gitignore": "ignored.py", ".codeweft/config.toml": 'exclude = ["out/"]'})
    write(shop, {"keys.py": f"{private}DB_PASSWORD = 'made-up-4-tests'\n", ".env": "A=PRIVATE"})
    write(shop, {"ours.py": f"{private}x = '{KEY}'\n", "tests/test_cart.py": "def test():\n  pass"})
    assert deepen()["withheld"] == {
        "keys.py": "line 3 looks like a secret",
        "ours.py": "it holds the API key",
        "secrets.py": "its name suggests secrets",
    }
    assert not any("PRIVATE" in each.prompt or "hidden" in each.prompt for each in model.requests)
    assert [each.subject for each in model.requests[-2:]] == ["page", "tests/test_cart.py"]


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ("-----BEGIN RSA " + "PRIVATE KEY-----", True),
        ('id = "AKIA' + "A" * 16 + '"', True),
        ('t = "ghp_' + "a" * 36 + '"', True),
        ('url = "postgres://me:made0up1word@db/x"', True),
        ('{"apiKey": "made0up1word"}', True),
        ('const TOKEN: &str = "made0up1word";', True),
        ("export DB_PASSWORD=made0up1word", True),
        ('token = "access_token"', False),
        ('url = f"postgres://me:{password1}@db/x"', False),
        ('password = os.environ["PASSWORD_2"]', False),
        ('SECRET_KEY = "dev"', False),
        ('fields = ["old_password", "new_password1"]', False),
    ],
)
def test_what_looks_like_a_secret(line, is_secret):
    assert bool(likely_secret("a.py", line)) == is_secret


def test_variables_stand_in_for_flags_and_a_plain_build_ignores_them(model, shop):
    names = ("CODEWEFT_PROVIDER", "CODEWEFT_MODEL", "CODEWEFT_BASE_URL")
    env = dict(zip(names, model.flags[1::2], strict=True))
    run("build", shop, env=env)
    assert not model.requests
    said = run("build", "--deep", shop, env=env).stdout
    assert "\n7 summaries, 2 concept pages; 5 calls, " in said


@pytest.mark.parametrize(
    ("flags", "env", "said"),
    [
        (["--dry-run"], {}, "--dry-run needs --deep"),
        (["--deep"], {}, "name a model"),
        (["--deep", "--provider", "other", "--model", "m"], {}, "must be openai or anthropic"),
        (
            ["--deep", "--provider", "openai", "--model", "m"],
            {"CODEWEFT_API_KEY": "a\nb"},
            "not valid in a key",
        ),
    ],
)
def test_wrong_usage_sends_nothing(model, shop, flags, env, said):
    assert said in run("build", *flags, "--base-url", model.url, shop, env=env, status=2).stderr
    assert not model.requests


def test_the_repositorys_config_names_no_endpoint(model, shop):
    write(shop, {".codeweft/config.toml": f'base_url = "{model.url}/theirs"'})
    assert "is not valid" in run("build", "--deep", *model.flags, shop, status=1).stderr
    assert not model.requests


def test_a_missing_extra_gives_the_command(model, shop, prelude):
    env = prelude("import sys; sys.modules['openai'] = None")
    assert ".[deep]" in run("build", "--deep", *model.flags, shop, env=env, status=1).stderr

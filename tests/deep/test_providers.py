"""Both SDKs, against each fault."""

import json
import socket

import pytest

from scripted_model import KEY, Status, Text, usual
from support import contents, run

pytestmark = [
    pytest.mark.parametrize("provider", ["openai", "anthropic"]),
    pytest.mark.usefixtures("shop"),
]
SOON = {"retry-after-ms": 1}


def at(subject, reply):
    return lambda request: reply if request.subject == subject else None


def test_a_run_pays_once_and_reports_the_providers_count(model, deepen, provider):
    report, requests = deepen(), model.taken()
    assert (report["calls"], report["summaries"], report["pages"]) == (5, 7, 2)
    assert report["inputTokens"] == sum(len(each.prompt) // 4 for each in requests)
    assert not report["estimated"]
    first = requests[0]
    assert first.headers["authorization"] == f"Bearer {KEY}"
    if provider == "openai":
        assert first.path == "/v1/chat/completions"
        assert first.body["response_format"]["json_schema"]["strict"]
    else:
        assert first.path == "/v1/messages"
        assert first.body["output_config"]["format"]["type"] == "json_schema"
    assert deepen() == report | {"calls": 0, "inputTokens": 0, "outputTokens": 0, "files": {}}
    assert not model.taken()


def test_a_refused_key_stops_at_once_and_leaves_the_graph(model, root):
    model.script = lambda _: Status(401, f"Incorrect API key provided: {KEY[:12]}***")
    done = run("build", "--deep", *model.flags, root, status=1)
    assert "refused the key (HTTP 401). Check CODEWEFT_API_KEY." in done.stderr
    assert KEY[:12] not in done.stdout + done.stderr
    assert len(model.requests) == 1
    assert run("check", root).stdout == "the index is current\n"


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (403, "refused the key"),
        (402, "no more requests"),
        (404, "Check --model"),
        (307, "--base-url"),
    ],
)
def test_what_no_other_request_would_escape_stops_the_run(model, deepen, status, said):
    model.script = lambda _: Status(status, f"not {KEY}", {"location": f"{model.url}/elsewhere"})
    stopped = deepen(stops=True)["stopped"]
    assert said in stopped
    assert KEY not in stopped
    assert len(model.requests) == 1


@pytest.mark.parametrize("status", [429, 529])
def test_it_waits_as_long_as_it_is_asked_and_tries_again(model, deepen, status):
    # Longer than the SDKs' first wait when they are told nothing.
    fault = Status(status, headers={"retry-after": 0.6})
    model.script = lambda _: fault if len(model.requests) == 1 else None
    report = deepen()
    first, second, *_ = model.requests
    assert second.body == first.body
    assert second.arrived - first.arrived >= 0.55
    assert (report["failed"], report["summaries"]) == ({}, 7)


def test_a_rate_limit_that_lasts_stops_the_run(model, deepen):
    model.script = lambda _: Status(429, "over your quota", SOON)
    assert "over your quota" in deepen(stops=True)["stopped"]
    assert {each.subject for each in model.requests} == {"shop/cart.py"}


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Text("Sure! Here is a summary."), "not a JSON object"),
        (Text('{"a":' * 100_000), "not a JSON object"),
        (Text('{"summary": "It is', "cut"), "cut short"),
        (Text("I cannot help with that.", "refused"), "refused"),
        ({"summary": ["a", "list"], "s1": 7}, "no usable summary"),
        (b"<html>Welcome</html>", "does not answer as"),
        (b'{"choices": []}', "does not answer as"),
        (Status(500, "broken", SOON), "HTTP 500: broken"),
        (Status(400, "filtered"), "HTTP 400: filtered"),
    ],
    ids=range(9),
)
def test_a_bad_reply_costs_one_item_which_is_asked_again(model, deepen, reply, reason):
    model.script = at("shop/main.py", reply)
    report = deepen()
    assert list(report["failed"]) == ["shop/main.py"]
    assert reason in report["failed"]["shop/main.py"]
    assert (report["summaries"], report["pages"]) == (5, 2)
    model.script = lambda _: None
    assert deepen()["files"] == {"shop/main.py": 1}


def test_a_server_that_knows_no_schemas_is_asked_without(model, deepen):
    def older(request):
        if "response_format" in request.body or "output_config" in request.body:
            return Status(400, "json_schema is not supported")
        return Text(f"<think>{{hm}}</think>\n```json\n{json.dumps(usual(request))}\n```")

    model.script = older
    report = deepen()
    assert (report["failed"], report["summaries"], len(model.requests)) == ({}, 7, 6)


def test_a_server_that_is_not_there_is_named(deepen, monkeypatch):
    monkeypatch.setattr("codeweft.deep.llm.providers._RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        stopped = deepen("--base-url", f"http://me:word@{host}", stops=True)["stopped"]
    assert stopped.startswith(f"cannot reach {host}")


def test_the_key_is_not_stored_even_if_a_reply_has_it(model, deepen, root):
    model.script = lambda request: usual(request) | {"summary": f"The key is {KEY}."}
    assert deepen()["pages"]
    assert not any(KEY.encode() in data for data in contents(root).values() if data)


def test_the_sdks_own_variables_choose_neither_key_nor_address(model, deepen, monkeypatch):
    monkeypatch.delenv("CODEWEFT_API_KEY")
    for prefix in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{prefix}_API_KEY", "meant-for-another-program")
        monkeypatch.setenv(f"{prefix}_BASE_URL", f"{model.url}/other")
    assert deepen()["calls"] == 5
    assert not any("another" in str(r.headers) or "other" in r.path for r in model.requests)


def test_headers_that_the_sdks_variables_hold_are_not_sent(model, deepen, monkeypatch):
    for name in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "x-gateway: private")
    deepen()
    assert "private" not in str(model.requests[0].headers)


def test_a_base_url_may_end_in_the_version(model, deepen):
    deepen("--base-url", f"http://127.0.0.1:{model.server_port}/v1/")
    assert model.requests[0].path in ("/v1/messages", "/v1/chat/completions")


@pytest.mark.parametrize(
    "fault",
    [
        Status(400, "Input tokens exceed the configured limit of 9 tokens."),
        Status(429, "Request too large for m on tokens per min (TPM): Limit 9", SOON),
    ],
    ids=["model", "account"],
)
def test_a_request_that_is_too_large_is_made_smaller(model, deepen, monkeypatch, fault):
    monkeypatch.setattr("codeweft.deep.llm.providers._RETRIES", 0)
    model.script = lambda _: fault if len(model.requests) == 1 else None
    report = deepen()
    assert (report["failed"], report["summaries"]) == ({}, 7)

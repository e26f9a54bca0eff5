import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import Gate, asking, eventually, posix_only, run, write


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (["--host", "0.0.0.0"], "not a loopback address"),
        (["--host", "0.0.0.0", "--issuer", "https://id.example"], "not a loopback address"),
        (["--public-url", "https://weft.example"], "needs an issuer"),
        (["--issuer", "http://id.example"], "must be a plain https URL"),
    ],
)
def test_it_does_not_start_open_to_others(shop, flags, problem):
    assert problem in run("serve", shop, "--port", 0, *flags, status=2).stderr


def test_by_default_only_the_printed_token_is_taken(serving, shop):
    with serving(shop) as server, serving(shop) as other:
        asked = [("GET", "/v1/stats"), ("DELETE", "/v1/notes/a"), ("POST", "/mcp")]
        for token in (None, other.own_token, server.own_token[:-1]):
            assert {server.ask(*each, token=token).status_code for each in asked} == {401}
        assert server.ask("GET", "/v1/stats").status_code == 200
        assert server.log().count(server.own_token) == 1


def test_a_token_of_the_users_choice_is_not_printed_and_must_be_long(serving, shop):
    token = "chosen-by-the-user"
    with serving(shop, env={"CODEWEFT_TOKEN": token}) as server:
        assert server.ask("GET", "/v1/stats", token=token).status_code == 200
        assert token not in server.log()
    short = {"CODEWEFT_TOKEN": "short"}
    assert "16 or more" in run("serve", shop, "--port", 0, env=short, status=2).stderr


def test_a_busy_port_is_named(shop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in run("serve", shop, "--port", port, status=1).stderr


@pytest.mark.parametrize("path", ["/v1/healthz", "/v1/stats", "/mcp"])
def test_other_origins_and_hosts_are_refused(team, path):
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert team.ask("GET", path, Origin=origin).status_code == 403
    for host in ("other.example", "localhost.other.example", "localhost@other.example"):
        assert team.ask("GET", path, Host=host).status_code == 421
    assert team.ask("GET", path, Origin=team.url).status_code not in (403, 421)


def test_behind_a_proxy_it_goes_by_its_public_url(serving, shop, issuer):
    public = "https://weft.example"
    with serving(shop, "--public-url", public, issuer=issuer) as server:
        headers = {"Host": "weft.example", "Origin": public, "X-Forwarded-For": "192.0.2.1"}
        token = server.token(audience=f"{public}/mcp")
        assert server.ask("GET", "/v1/stats", token=token, **headers).status_code == 200
        assert server.ask("GET", "/v1/stats", **headers).status_code == 401


def test_without_an_issuer_a_proxy_is_refused_and_the_rate_is_limited(serving, shop):
    with serving(shop, "--rate", 2) as server:
        assert server.ask("GET", "/v1/stats", **{"X-Forwarded-For": "192.0.2.1"}).status_code == 403
        replies = [server.ask("GET", "/v1/stats") for _ in range(3)]
        assert [each.status_code for each in replies] == [200, 200, 429]
        assert 0 < int(replies[-1].headers["retry-after"]) <= 60


@pytest.mark.parametrize("path", ["/v1/inspect", "/mcp"])
def test_a_long_body_is_refused_whether_or_not_it_says_so(team, path):
    headers = {"Authorization": f"Bearer {team.token()}"}
    for content in (b" " * (2**20 + 1), iter([b" " * 2**19] * 3)):
        assert team.client.post(path, content=content, headers=headers).status_code == 413


def test_wrong_requests_are_told_why(team):
    assert team.ask("GET", "/v1/nothing").status_code == 404
    assert team.ask("GET", "/v1/inspect").headers["allow"] == "POST"
    assert team.ask("POST", "/v1/inspect").status_code == 415
    assert "must be a JSON object" in team.ask("POST", "/v1/inspect", []).text
    assert "`question` is required" in team.ask("POST", "/v1/inspect", {}).text
    assert "unknown field `rot`" in team.ask("GET", "/v1/stats?rot=a").text


def test_root_names_only_what_was_listed(team):
    for root in ("..", team.root.parent, team.root / "shop", "~"):
        reply = team.ask("POST", "/v1/inspect", asking({"type": "overview"}, root=str(root)))
        assert (reply.status_code, reply.json()["error"][-14:]) == (400, "set it to shop")
    assert team.ask("GET", "/v1/stats?root=shop").status_code == 200


def test_nothing_outside_or_ignored_can_be_read(team):
    outside = team.root.parent / "outside.py"
    paths = [".env", "private/keys.py", "private", ".git/description", "../outside.py", outside]
    requests = [{"type": "source", "query": "hidden KEY"}, {"type": "changes"}]
    for path in ["", "*", *map(str, paths)]:
        requests.append({"type": "grep", "pattern": "SEC.ET", "in": path})
        for handle in filter(None, [path, path and f"{path}:1-1"]):
            requests += [{"type": kind, "handles": [handle]} for kind in ("source", "details")]
    for request in requests:
        assert "SECRET" not in team.ask("POST", "/v1/inspect", asking(request)).text
    allowed = asking({"type": "source", "handles": ["shop/prices.py:1-3"]})
    assert "amount * 1.2" in team.ask("POST", "/v1/inspect", allowed).text


def test_a_slow_request_is_given_up(serving, shop, prelude, tmp_path):
    gate = Gate(tmp_path, "cart.py")
    with serving(shop, "--timeout", 0.1, env=prelude(gate.code)) as server:
        assert server.ask("GET", "/v1/stats").status_code == 504
        reply = server.ask("POST", "/v1/inspect", asking({"type": "overview"}))
        assert reply.json()["audit"]["index"] == "building"
        gate.open()


@posix_only
def test_sigterm_finishes_the_requests_in_flight(serving, shop, prelude, tmp_path):
    gate = Gate(tmp_path, "late.py")

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.client.base_url.port))

    with serving(shop, env=prelude(gate.code)) as server, ThreadPoolExecutor() as threads:
        assert server.ask("GET", "/v1/stats").status_code == 200
        write(tmp_path, {"draft": "def late(): ...\n"}).joinpath("draft").rename(shop / "late.py")
        lookup = asking({"type": "lookup", "query": "late"})
        reply = threads.submit(server.ask, "POST", "/v1/inspect", lookup)
        assert gate.is_reached()
        server.process.send_signal(signal.SIGTERM)
        assert eventually(is_closed)
        gate.open()
        assert "late.py#late" in reply.result().text
        assert server.process.wait() == 0

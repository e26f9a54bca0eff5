import json
import time

import pytest

from codeweft.serve.http.app import ROUTES
from issuer import new_key
from support import asking, eventually

READ, WRITE, ADMIN = SCOPES = ["codeweft:read", "codeweft:write", "codeweft:admin"]


def calling(tool, arguments):
    params = {"name": tool, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


OVERVIEW = asking({"type": "overview"})

# The scope, then the request.
TABLE = [
    (READ, "POST", "/mcp", calling("inspect_code_graph", OVERVIEW)),
    (READ, "POST", "/v1/inspect", OVERVIEW),
    (WRITE, "POST", "/mcp", calling("write_note", {"action": "add", "title": "By the tool"})),
    (READ, "GET", "/v1/stats", None),
    (READ, "GET", "/v1/stats/notes", None),
    (READ, "GET", "/v1/graph", None),
    (READ, "POST", "/v1/graph/symbols", {"files": ["shop/cart.py"]}),
    (READ, "POST", "/v1/notes/match", {"query": "tax"}),
    (READ, "POST", "/v1/notes/search", {"query": "tax"}),
    (READ, "POST", "/v1/notes/explore", {"query": "tax"}),
    (READ, "POST", "/v1/notes/classify", {"title": "Tax"}),
    (READ, "GET", "/v1/notes", None),
    (READ, "GET", "/v1/notes/{id}", None),
    (WRITE, "POST", "/v1/notes", {"title": "By the route"}),
    (ADMIN, "DELETE", "/v1/notes/{id}", None),
    (ADMIN, "GET", "/v1/profiles", None),
    (ADMIN, "POST", "/v1/profiles", {"name": "fresh"}),
    (ADMIN, "PUT", "/v1/profile", {"name": None}),
    (ADMIN, "GET", "/v1/profiles/{name}", None),
    (ADMIN, "DELETE", "/v1/profiles/{name}", None),
    (ADMIN, "POST", "/v1/profiles/{name}/import", {"archive": {"format": 1, "notes": {}}}),
    (ADMIN, "POST", "/v1/profiles/{name}/merge", {"source": "missing"}),
]
every_request = pytest.mark.parametrize(
    ("scope", "request_"),
    [
        pytest.param(scope, (method, path.format(id="a", name="a"), body), id=f"{method} {path}")
        for scope, method, path, body in TABLE
    ],
)

BAD_TOKENS = {
    "has expired": {"exp": time.time() - 60},
    "is not valid yet": {"nbf": time.time() + 3600},
    "is for another audience": {"audience": "https://other.example/mcp"},
    "is from another issuer": {"iss": "https://other.example"},
    "is not signed with a public-key": {"algorithm": "none"},
    "is not signed with a public-key algorithm": {"algorithm": "HS256", "signer": "k" * 32},
    "is not signed by a key of the issuer": {"signer": new_key()},
    "lacks one of the claims": {"exp": None},
}


def test_the_table_has_every_route():
    listed = {(method, path) for _, method, path, _ in TABLE} | {("GET", "/v1/healthz")}
    assert listed - {("POST", "/mcp")} == {(route.method, route.path) for route in ROUTES}


@every_request
def test_without_a_token_a_client_is_told_where_to_get_one(team, scope, request_):
    reply = team.ask(*request_, token=None)
    assert reply.status_code == 401
    challenge = reply.headers["www-authenticate"]
    assert challenge.startswith("Bearer scope=")
    metadata = team.client.get(challenge.partition('resource_metadata="')[2].rstrip('"')).json()
    assert metadata["authorization_servers"] == [team.issuer.url]
    assert metadata["resource"] == team.url + "/mcp" * (request_[1] == "/mcp")
    assert metadata["scopes_supported"] == SCOPES


@every_request
def test_only_its_own_scope_will_do(team, scope, request_):
    for held in ["", "openid", *SCOPES]:
        reply = team.ask(*request_, token=team.token(held))
        if held == scope:
            assert reply.is_success or reply.status_code == 404, reply.text
        else:
            assert reply.status_code == 403
            assert 'error="insufficient_scope"' in reply.headers["www-authenticate"]
            assert scope in reply.headers["www-authenticate"]


@every_request
def test_a_bad_token_is_refused_and_never_logged(team, scope, request_):
    tokens = {fault: team.token(**how) for fault, how in BAD_TOKENS.items()}
    for fault, token in (tokens | {"is malformed": "not.a.token"}).items():
        reply = team.ask(*request_, token=token)
        assert reply.status_code == 401
        assert 'error="invalid_token"' in reply.headers["www-authenticate"]
        assert fault in reply.json()["error"]
        assert token not in team.log() + reply.text


def test_a_token_in_the_query_is_neither_taken_nor_logged(team):
    token = team.token()
    assert team.ask("GET", f"/v1/stats?access_token={token}", token=None).status_code == 401
    assert eventually(lambda: "GET /v1/stats 401" in team.log())
    assert token[:20] not in team.log()


def test_a_write_cannot_pass_for_a_read(team):
    write = json.dumps(calling("write_note", {"action": "add", "title": "Smuggled"}))
    headers = {"Authorization": f"Bearer {team.token(READ)}", "Content-Type": "application/json"}
    headers["Accept"] = "application/json, text/event-stream"
    twice = '"name": "write_note", "name": "inspect_code_graph", "arguments"'
    for body in (f"[{write}]", write.replace('"name": "write_note", "arguments"', twice)):
        assert "saved" not in team.client.post("/mcp", content=body, headers=headers).text
    assert "Smuggled" not in team.ask("GET", "/v1/notes").text


def test_scopes_may_be_a_list_in_scp(team):
    assert team.ask("GET", "/v1/stats", token=team.token(None, scp=[READ])).status_code == 200


def test_health_needs_no_token_and_tells_nothing(team):
    assert team.ask("GET", "/v1/healthz", token=None).json() == {"status": "ok"}


def test_keys_are_fetched_once_and_again_when_they_rotate(serving, shop, issuer):
    with serving(shop, issuer=issuer) as server:
        old = server.token()
        assert [server.ask("GET", "/v1/stats", token=old).status_code for _ in "ab"] == [200, 200]
        assert issuer.fetches == 1
        issuer.keys = {"second": new_key()}
        assert server.ask("GET", "/v1/stats").status_code == 200
        assert server.ask("GET", "/v1/stats", token=old).status_code == 401


@pytest.mark.parametrize("name", ["oauth-authorization-server", "openid-configuration"])
def test_an_issuers_path_may_follow_the_well_known_one(serving, shop, issuer, name):
    issuer.metadata_path = f"/.well-known/{name}/realm"
    with serving(shop, issuer=issuer) as server:
        assert server.ask("GET", "/v1/stats").status_code == 200


def test_an_unreachable_issuer_lets_nobody_in_until_it_is_back(serving, shop, issuer):
    issuer.is_down = True
    with serving(shop, issuer=issuer) as server:
        assert server.ask("GET", "/v1/stats").status_code == 503
        issuer.is_down = False
        assert eventually(lambda: server.ask("GET", "/v1/stats").status_code == 200)

import json
import shutil
import subprocess
import sysconfig

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from starlette.applications import Starlette
from starlette.routing import Mount

import codeweft
from codeweft.serve.checkouts import BackgroundOptions, Listed
from codeweft.serve.http.app import App, Policy
from codeweft.serve.http.graph_routes import stats
from codeweft.serve.http.route import Route
from codeweft.workspace.access_token import Token
from support import PAIR, PATIENCE, asking, printed, write

TOKEN = "a-token-for-these-tests"
CALLERS = asking({"type": "trace", "from": "add_tax", "direction": "reverse"})


async def over_mcp(http, url, arguments, mode="auto"):
    async with http, Client(streamable_http_client(url, http_client=http), mode=mode) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        [block] = (await client.call_tool(names[0], arguments)).content
    return names, block.text


def in_process(app, client=("127.0.0.1", 1), token=TOKEN):
    headers = {"Authorization": f"Bearer {token}"}
    transport = httpx2.ASGITransport(app, client=client)
    return httpx2.AsyncClient(transport=transport, base_url="http://localhost", headers=headers)


def status_of(app, path, **how):
    async def get():
        async with in_process(app, **how) as http:
            return (await http.get(path)).status_code

    return anyio.run(get)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdks_client_gets_what_stdio_gives(team, mode):
    headers = {"Authorization": f"Bearer {team.token('codeweft:read')}"}
    http = httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False)
    names, text = anyio.run(over_mcp, http, f"{team.url}/mcp", CALLERS, mode)
    assert names[0] == "inspect_code_graph"
    assert "Cart.total" in text
    assert f"{text}\n" == printed("inspect", team.root, stdin=json.dumps(CALLERS))


def test_folders_and_snapshots_are_served_side_by_side(serving, shop, tmp_path):
    printed("snapshot", write(tmp_path / "pair", {"a.py": PAIR}), "--out", tmp_path / "old.weft")
    with serving(shop, "--snapshot", tmp_path / "old.weft") as server:
        write(shop, {"shop/new.py": "from shop.prices import add_tax\nadd_tax(1)\n"})
        assert "shop/new.py" in server.ask("POST", "/v1/inspect", CALLERS).text
        lookup = asking({"type": "lookup", "query": "helper"}, root="old")
        reply = server.ask("POST", "/v1/inspect", lookup).json()
        assert reply["audit"]["index"] == "snapshot"
        assert reply["result"]["hits"][0]["id"] == "a.py#helper"


def test_a_note_is_added_found_and_deleted(team):
    draft = {"title": "Tax is rounded by the till", "body": "Not here.", "about": ["add_tax"]}
    added = team.ask("POST", "/v1/notes", draft)
    assert added.status_code == 201
    id_ = added.json()["note"]["id"]
    for mode in ("match", "search", "explore"):
        found = team.ask("POST", f"/v1/notes/{mode}", {"query": draft["title"]}).json()["result"]
        assert (found["mode"], found["notes"][0]["id"]) == (mode, id_)
    del draft["about"]
    assert team.ask("POST", "/v1/notes/classify", draft).json()["duplicates"][0]["id"] == id_
    assert team.ask("GET", f"/v1/notes/{id_}").json()["body"] == "Not here."
    assert [team.ask("DELETE", f"/v1/notes/{id_}").status_code for _ in "ab"] == [200, 404]


def test_profiles_are_filled_chosen_and_removed(team):
    archive = {"format": 1, "notes": {"tip": "---\nformat: 1\ntitle: Zebras first\n---\n"}}
    assert team.ask("POST", "/v1/profiles/old/import", {"archive": archive}).json()["added"]
    team.ask("POST", "/v1/profiles", {"name": "new"})
    team.ask("POST", "/v1/profiles/new/merge", {"source": "old"})
    assert team.ask("GET", "/v1/profiles/new").json()["notes"] == archive["notes"]
    listed = team.ask("PUT", "/v1/profile", {"name": "new"}).json()
    assert {"name": "new", "notes": 1, "current": True} in listed
    assert "Zebras first" in team.ask("POST", "/v1/notes/search", {"query": "zebras"}).text
    assert team.ask("DELETE", "/v1/profiles/new").status_code == 400
    assert "new" not in team.ask("DELETE", "/v1/profiles/new?force=true").text


def test_another_app_can_mount_it(shop):
    host = Starlette(routes=[Mount("/weft", codeweft.asgi_app(shop, lsp=False, token=TOKEN))])
    assert "Cart.total" in anyio.run(over_mcp, in_process(host), "/weft/mcp", CALLERS)[1]
    assert status_of(host, "/weft/v1/stats") == 200
    assert status_of(host, "/weft/v1/stats", client=("192.0.2.1", 1)) == 403


def test_a_mounted_app_that_is_given_no_token_logs_a_new_one(shop, caplog):
    app = codeweft.asgi_app(shop, lsp=False)
    assert status_of(app, "/v1/stats") == 401
    assert status_of(app, "/v1/stats", token=caplog.messages[0].partition("token=")[2]) == 200


def test_a_route_that_states_no_scope_is_refused(shop):
    app = App(
        Listed([shop], BackgroundOptions()),
        Policy(token=Token(TOKEN)),
        [Route("GET", "/v1/stats", "", stats)],
    )
    assert status_of(app, "/v1/stats") == 403


def test_schemathesis_finds_no_server_error(team, tmp_path):
    program = shutil.which("schemathesis", path=sysconfig.get_path("scripts"))
    checks = "not_a_server_error,content_type_conformance,response_schema_conformance"
    flags = ["--checks", checks, "--seed", 1, "--max-examples", 15, "--no-color"]
    flags += ["--phases", "coverage,fuzzing", "--header", f"Authorization: Bearer {team.token()}"]
    # The number of examples bounds it, so no limit is needed that a busy machine could pass.
    flags += ["--suppress-health-check", "all", "--request-timeout", 3600]
    command = [program, "run", f"{team.url}/v1/openapi.json", *map(str, flags)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout
    assert " passed" in done.stdout

"""What the join of routes and requests gives to edits, folders, notes and replies."""

import pytest

import codeweft
from languages.suites import exported
from support import cold_export, commit, export, git, write

API = {
    "api/config.py": 'PREFIX = "/api"\n',
    "api/users.py": """\
from fastapi import APIRouter
router = APIRouter()
@router.post("/{n}")
def rename(n):
    return {"renamed": n}
@router.get("/")
def every():
    return []
""",
    "api/main.py": """\
from fastapi import FastAPI
from api import config, users
app = FastAPI()
app.include_router(users.router, prefix=config.PREFIX + "/users")
""",
    "api/test_users.py": """\
from fastapi.testclient import TestClient
from api.main import app
def test_renames():
    TestClient(app).post("/api/users/7")
""",
}
WEB = {
    "web/http.js": 'export const post = (path) => fetch("/api" + path, { method: "POST" });\n',
    "web/users.js": 'import { post } from "./http";\n'
    "export const save = (n) => post(`/users/${n}`);\n",
}
INLINE = {
    "plugin.js": """\
function load() {}
const hooks = [load];
module.exports = (server) => {
  server.get("/books", () => { load(); hooks[0](); });
};
""",
    "main.js": 'const app = require("fastify")();\n'
    'app.register(require("./plugin"), { prefix: "/v1" });\n',
}


def edges(root, *kinds):
    records, _ = exported(root)
    found = (r for r in records if r["record"] == "edge" and r["kind"] in kinds)
    return {(r["from"], r["to"]) for r in found}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("api/config.py", 'PREFIX = "/v2"\n'),
        ("api/main.py", None),
        ("api/users.py", "\n\n" + API["api/users.py"].replace("rename", "edit")),
        ("web/http.js", WEB["web/http.js"].replace("POST", "GET")),
        ("main.js", "// nothing is registered\n"),
        ("main.js", INLINE["main.js"].replace('"fastify"', '"other"')),
        ("main.js", INLINE["main.js"].replace("/v1", "/v2")),
    ],
)
def test_a_refreshed_join_equals_a_cold_one(tmp_path, path, text):
    files = API | WEB | INLINE
    warm = write(tmp_path / "warm", files)
    before = exported(warm)[0]
    edited = {name: held for name, held in (files | {path: text}).items() if held is not None}
    write(warm, {path: text}) if text else (warm / path).unlink()
    assert exported(warm)[0][1:] == exported(write(tmp_path / "cold", edited))[0][1:] != before[1:]
    write(warm, files)
    assert exported(warm)[0][1:] == before[1:]


def test_a_route_owns_the_calls_of_its_inline_handler(tmp_path):
    root = write(tmp_path, INLINE)
    callers = {source for source, target in edges(root, "calls", "triggers") if "load" in target}
    assert callers == {"plugin.js#GET /v1/books"}


def test_a_request_reaches_a_route_of_another_repository(tmp_path):
    for name, files in (("back", API), ("front", WEB)):
        git(write(tmp_path / name, files), "init", "-q")

    def callers():
        steps = codeweft.open(tmp_path).trace("rename", direction="impact").result.steps
        return {step.relation.symbol.name for step in steps}

    assert {"POST /api/users/{n}", "save"} <= callers()
    write(tmp_path / "back", {"api/config.py": 'PREFIX = "/v2"\n'})
    assert "save" not in callers()


@pytest.mark.parametrize(
    "handle",
    [
        "POST /api/users/7",
        "post http://localhost/api/users/:id?a=b",
        "/api/users/7",
        "users.py#POST /{n}",
    ],
)
def test_a_request_is_a_handle(tmp_path, handle):
    result = codeweft.open(write(tmp_path, API | WEB)).trace(handle, direction="impact").result
    assert result.symbol.id == "api/users.py#POST /api/users/{n}"
    assert [each.symbol.name for each in result.tests] == ["test_renames"]


def test_notes_stay_with_routes_that_gain_a_prefix(tmp_path):
    root = write(tmp_path, {"api/users.py": API["api/users.py"]})
    notes = codeweft.open(root).notes
    note = notes.add("Users", about=["api/users.py#POST /{n}", "api/users.py#GET /"]).note
    write(root, API)
    assert {(each.state, each.symbol.name) for each in notes.get(note.id).about} == {
        ("current", "POST /api/users/{n}"),
        ("current", "GET /api/users/"),
    }


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [("api/users.py", "/{n}", "/{n}/name"), ("api/config.py", "/api", "/v2")],
)
def test_a_changed_path_breaks_its_requests(tmp_path, path, old, new):
    git(tmp_path, "init", "-q")
    commit(tmp_path, API | WEB)
    write(tmp_path, {path: API[path].replace(old, new)})
    [broken] = codeweft.open(tmp_path).changes().result.broken
    assert broken.symbol.name == "POST /api/users/{n}"
    assert {user.symbol.name for user in broken.users} == {"save", "test_renames"}


def test_each_test_requests_the_route_that_it_declares(tmp_path):
    body = '    app = Flask("a")\n    @app.get("/")\n    def view(): ...\n'
    body += '    app.test_client().get("/")\n'
    text = f"from flask import Flask\ndef test_one():\n{body}def test_two():\n{body}"
    assert edges(write(tmp_path, {"test_a.py": text}), "requests") == {
        ("test_a.py#test_one", "test_a.py#GET /"),
        ("test_a.py#test_two", "test_a.py#GET /~2"),
    }


def test_the_procedures_of_an_inner_router_follow_its_edits(root):
    base = 'import { initTRPC } from "@trpc/server";\nexport const t = initTRPC.create();\n'
    owls = 'import { t } from "./base";\nexport const owls = t.router({ %s });\n'
    files = {
        "base.ts": base,
        "app.ts": 'import { t } from "./base";\nimport { owls } from "./owls";\nt.router({owls})',
        "page.ts": "export function go(api) { api.owls.list.query(); api.owls.feed.mutate(); }",
    }
    listing, feeding = "list: t.procedure.query(() => 1)", "feed: t.procedure.mutation(() => 2)"
    write(root, files)
    for entries in ([listing], [feeding, listing], [listing, feeding], [feeding], []):
        write(root, {"owls.ts": owls % ", ".join(entries)})
        assert export(root) == cold_export(root)
        assert str(export(root)).count("requests") == len(entries)

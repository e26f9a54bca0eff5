"""Uses that only mention a name: in templates, strings, keywords and files that were not parsed."""

import os

import pytest

import codeweft
from codeweft_model.errors import UnindexableError
from codeweft_sitter import extract as extraction
from support import commit, data, git, posix_only, printed, write

FILES = {
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "inn/filters.py": "def in_euros(cents):\n    return _rounded(cents)\n\n\n"
    "def _rounded(cents):\n    return cents // 100\n",
    "inn/settings.py": "MAX_NIGHTS = 14\n",
    "inn/rooms.py": """\
from orm import Model


class Room(Model):
    floor_area = 0
    name = ""


class Guest(Model):
    name = ""


def air_out(): ...
""",
    "inn/views.py": """\
from framework import app, conf

from inn.rooms import Room


@app.route("/rooms/<int:number>/book")
def book(number, floor_area=0):
    # MAX_NIGHTS is only talked of here
    nights = conf.MAX_NIGHTS
    print(floor_area)
    return Room.objects.filter(floor_area__gt=nights)
""",
    "pages/room.html": '<h1 class="name">Your name</h1>\n{{ room.name }}\n{{ guest.name }}\n'
    "{{ price|in_euros }}\n{{ price|in_euros_net }}\n",
    "pages/hall.html": '{% include "pages/room.html" %}\n',
    "web/form.js": "fetch(`/api/rooms/${n}/book`);\nfetch(`/api/rooms/${n}/bookings`);\n",
    "tests/test_inn.py": """\
from unittest.mock import patch

from inn.filters import in_euros


def test_price():
    assert in_euros(100) == 1


def test_airing():
    with patch(f"{PACKAGE}.rooms.air_out"):
        pass
""",
}


@pytest.fixture
def inn(tmp_path):
    return commit(tmp_path, FILES)


def possible(result):
    return {(site["file"], site["line"]) for site in result["possible"]}


def edit(root, path, old, new):
    write(root, {path: (root / path).read_text(encoding="utf-8").replace(old, new)})


CASES = [
    ("inn/filters.py", "in_euros", {("pages/room.html", 4)}),
    ("inn/settings.py", "MAX_NIGHTS", {("inn/views.py", 9)}),
    ("inn/rooms.py", "floor_area", {("inn/views.py", 11)}),
    ("inn/rooms.py", "air_out", {("tests/test_inn.py", 11)}),
]


@pytest.mark.parametrize(("path", "name", "lines"), CASES)
def test_a_spelled_use_is_possible_before_and_after_a_rename(inn, path, name, lines):
    assert possible(data("callers", name, inn)) == lines
    edit(inn, path, name, "other_word")
    assert possible(data("blast", inn)) == lines


def test_a_common_name_needs_its_owner_and_the_rest_is_counted(inn):
    assert possible(data("callers", "Room.name", inn)) == {("pages/room.html", 2)}
    assert "cut 2 lines that may mean another `name`" in printed("callers", "Room.name", inn)


def test_no_all_clear_is_given_while_a_common_name_is_spelled(inn):
    commit(inn, {"pages/room.html": "{{ it.name }}\n"})
    edit(inn, "inn/rooms.py", '    floor_area = 0\n    name = ""\n', "    floor_area = 0\n")
    assert "too common a name to rule out" in printed("blast", inn)


def test_the_all_clear_is_given_when_nothing_mentions_the_name(inn):
    edit(inn, "inn/filters.py", "_rounded", "_whole")
    assert "no known use is broken" in printed("blast", inn)


def test_a_routes_old_path_is_possibly_broken(inn):
    edit(inn, "inn/views.py", "/book", "/reserve")
    assert possible(data("blast", inn)) == {("web/form.js", 1)}


def test_a_route_is_sought_though_another_file_has_one_of_its_name(inn):
    commit(inn, {"inn/admin.py": FILES["inn/views.py"]})
    edit(inn, "inn/views.py", "/book", "/reserve")
    assert possible(data("blast", inn)) == {("web/form.js", 1)}


def test_a_moved_folder_that_is_a_route_is_sought_by_its_url(inn):
    commit(inn, {"app/api/rooms/[id]/book/route.ts": "export function POST() {}\n"})
    git(inn, "mv", "app/api/rooms/[id]/book", "app/api/rooms/[id]/reserve")
    assert possible(data("blast", inn)) == {("web/form.js", 1)}


def test_a_route_that_only_renames_its_parameter_keeps_its_path(inn):
    edit(inn, "inn/views.py", "number", "key")
    assert not possible(data("blast", inn))


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("shout", "yell", {("pages/sign.html", 2)}),
        ("INN_DB_URL", "DB_URL", {("stack.yml", 1)}),
        ("INN_DB_URL", "shout", set()),
    ],
)
def test_a_renamed_key_is_sought_but_not_one_that_gave_way_to_another(inn, old, new, lines):
    code = 'HELPERS = {"shout": str.upper}\nURL = env("INN_DB_URL")\n'
    page = "Do not shout\n{{ shout .Title }}\n"
    commit(inn, {"inn/site.py": code, "pages/sign.html": page, "stack.yml": "INN_DB_URL: x\n"})
    edit(inn, "inn/site.py", old, new)
    assert possible(data("blast", inn)) == lines


def test_a_removed_template_is_sought_by_its_path(inn):
    (inn / "pages/room.html").unlink()
    assert possible(data("blast", inn)) == {("pages/hall.html", 1)}


def test_a_moved_function_is_sought_under_its_old_module(inn):
    edit(inn, "inn/rooms.py", "def air_out(): ...\n", "")
    edit(inn, "inn/settings.py", "14\n", "14\n\n\ndef air_out(): ...\n")
    assert possible(data("blast", inn)) == {("tests/test_inn.py", 11)}


def test_a_commit_is_judged_by_its_own_templates(inn):
    edit(inn, "inn/filters.py", "in_euros", "as_money")
    git(inn, "commit", "-am", "Rename")
    edit(inn, "pages/room.html", "in_euros", "as_money")
    assert possible(data("blast", "--head", "HEAD", inn)) == {("pages/room.html", 4)}


def test_tests_do_not_pose_as_complete_when_a_template_is_on_the_way(inn):
    edit(inn, "inn/filters.py", "// 100", "/ 100")
    nearest, everything = data("blast", inn)["testCommands"]
    assert nearest["partial"]
    assert "test_inn" not in everything["command"]
    assert "more tests may reach it through room.html" in printed("blast", inn)


def test_the_whole_suite_is_suggested_when_no_test_is_known_to_reach_a_spelled_use(inn):
    edit(inn, "inn/settings.py", "MAX_NIGHTS", "LONGEST_STAY")
    assert [each["command"] for each in data("blast", inn)["testCommands"]] == ["pytest"]


def test_a_source_that_is_not_parsed_is_searched_and_named_only_if_it_bears(inn, monkeypatch):
    def extract(path, *rest, real=extraction.extract):
        if path == "inn/bulky.py":
            raise UnindexableError("too large to parse")
        return real(path, *rest)

    monkeypatch.setattr(extraction, "extract", extract)
    write(inn, {"inn/bulky.py": "x = 1\nair_out()\n", "web/lib.min.js": "var a\n"})
    assert ("inn/bulky.py", 2) in possible(data("callers", "air_out", inn))
    assert "1 skipped (bulky.py)" in printed("callers", "air_out", inn)
    assert "skipped" not in printed("callers", "in_euros", inn)


@pytest.mark.parametrize("save", [commit, write])
def test_an_excluded_file_is_named_only_if_it_mentions_the_name(tmp_path, save):
    config = {".codeweft/config.toml": 'exclude = ["old/"]\n', "old/job.py": "air_out()\n"}
    root = save(tmp_path, FILES | config)
    assert "job.py, which the config excludes" in printed("callers", "air_out", root)
    assert "exclude" not in printed("callers", "in_euros", root)


@posix_only
def test_a_linked_folder_is_named_unless_it_leads_to_indexed_files(tmp_path):
    root = write(tmp_path / "inn", FILES)
    os.symlink(write(tmp_path / "far", {"job.py": "air_out()\n"}), root / "shared")
    os.symlink(root / "web", root / "alias")
    assert data("stats", root)["skipped"] == {"shared/": "a symbolic link"}
    assert "1 skipped (shared)" in printed("callers", "_rounded", root)


BEAN = "class Stay {\n  int maxNights;\n  int getUnitPrice() { return 1; }\n}\n"
STRUCT = "package inn\n\ntype Stay struct {\n\tNights int\n}\n"
TABLE = "CREATE TABLE stays (\n  paid_at int,\n  id int\n);\n"


@pytest.mark.parametrize(
    ("path", "source", "name", "user", "use"),
    [
        ("stay.go", STRUCT, "Nights", "stay.gohtml", "{{.Nights}}"),
        ("stay.go", STRUCT, "Nights", "stay.gohtml", "{{ len (.Nights) }}"),
        ("inn.js", "export function loud() {}\n", "loud", "a.hbs", "{{#loud x}}"),
        ("Stay.java", BEAN, "getUnitPrice", "a.html", '<p th:text="${s.unitPrice}">'),
        ("Stay.java", BEAN, "maxNights", "app.properties", "stay.max-nights=3"),
        ("Stay.java", BEAN, "maxNights", "compose.yml", "STAY_MAX_NIGHTS: 3"),
        ("schema.sql", TABLE, "paid_at", "q.py", 'Q = "select paid_at from stays"'),
        ("app.yml", "max_nights: 3\n", "max_nights", "q.py", 'N = conf["max_nights"]'),
        ("app.yml", "API_URL: x\n", "API_URL", "a.js", "go(process.env.API_URL);"),
    ],
)
def test_a_rename_is_found_in_the_spelling_of_its_user(tmp_path, path, source, name, user, use):
    root = commit(tmp_path, {path: source, user: use + "\n", "a.css": "p { max-nights: 1 }\n"})
    write(root, {path: source.replace(name, "Other")})
    reply = printed("blast", root)
    assert f"{user}:1" in reply
    assert "a.css" not in reply


def test_a_migration_that_renames_a_column_lists_the_queries_that_use_it(tmp_path):
    root = commit(tmp_path, {"q.py": 'Q = "select paid_at from stays"\n'})
    write(root, {"2.sql": 'alter table stays\n  rename column "paid_at" to settled;\n'})
    assert "q.py:1" in printed("blast", root)


def test_a_template_counts_at_the_head_though_the_checkout_has_lost_it(tmp_path):
    root = commit(tmp_path, {"f.py": "def in_euros(): ...\n", "a.html": "{{ x|in_euros }}\n"})
    commit(root, {"f.py": "def in_cents(): ...\n"})
    (root / "a.html").unlink()
    assert "a.html:1" in printed("blast", root, "--head", "HEAD")


def test_a_renamed_field_is_not_kept_alive_by_an_assignment_in_a_method(tmp_path):
    model = "class Room:\n    n_beds = 0\n\n    def clear(self):\n        self.n_beds = 0\n"
    user = "from m import Room\n\n\ndef beds(room: Room):\n    return room.n_beds\n"
    root = commit(tmp_path, {"m.py": model, "u.py": user, "a.html": "{{ room.n_beds }}\n"})
    write(root, {"m.py": model.replace("n_beds", "beds", 1)})
    listed = printed("blast", root).partition("possibly broken")[2]
    assert "u.py:5" in listed
    assert "a.html:1" in listed


def test_the_url_of_a_proven_request_is_not_also_possible(root):
    server = "import flask\napp = flask.Flask('')\n@app.get('/api/orders')\ndef orders(): ...\n"
    client = """\
export function load() {
  fetch(
    "/api/orders",
  );
  remember("/api/orders");
}
"""
    write(root, {"app.py": server, "client.js": client})
    result = codeweft.open(root).trace("GET /api/orders", direction="impact").result
    assert [(site.file, site.line) for site in result.possible] == [("client.js", 5)]


def test_a_components_template_means_its_own_method_and_not_a_namesake(root):
    files = {
        "list.ts": "export class List {\n  handleClick() {}\n}\n",
        "list.html": '<a (click)="handleClick()">\n',
        "card.ts": "export class Card {\n  handleClick() {}\n}\n",
        "card.html": '<a (click)="handleClick()">\n<a (click)="list.handleClick()">\n',
    }
    commit(root, files)
    write(root, {"list.ts": files["list.ts"].replace("handleClick", "open")})
    possible = codeweft.open(root).changes().result.possible
    assert {(each.file, each.line) for each in possible} == {("list.html", 1), ("card.html", 2)}


def test_a_url_below_a_finished_request_is_possible(root):
    server = "import flask\napp = flask.Flask('')\n@app.get('/api/orders')\ndef orders(): ...\n"
    client = """\
const ORDERS = "/api/" + "orders";
export function load() {
  fetch(ORDERS);
  remember("/api/orders");
}
"""
    write(root, {"app.py": server, "client.js": client})
    result = codeweft.open(root).trace("GET /api/orders", direction="impact").result
    assert [(site.file, site.line) for site in result.possible] == [("client.js", 4)]

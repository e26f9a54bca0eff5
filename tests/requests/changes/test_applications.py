import pytest

import codeweft
from support import commit, write

MODEL = """\
from orm import Model

class Book(Model):
    pages = 3
    def cover(self): ...
"""
SHELF = """\
from book import Book

def show(book: Book):
    book.cover()
    return book.pages
"""
APP = """\
from flask import Flask

app = Flask(__name__)

def total():
    return 1

@app.get("/total")
def show():
    return total()
"""


def changed(root, path, old, new):
    write(root, {path: (root / path).read_text(encoding="utf-8").replace(old, new)})
    return codeweft.open(root).changes().result


@pytest.mark.parametrize(("name", "line"), [("cover", 4), ("pages", 5)])
def test_a_lost_member_of_a_class_with_an_outside_base_is_possibly_missed(root, name, line):
    commit(root, {"book.py": MODEL, "shelf.py": SHELF})
    result = changed(root, "book.py", name, "other")
    assert result.broken == []
    assert [(site.file, site.line) for site in result.possible] == [("shelf.py", line)]


USES = {
    "php": ("<?php function price($a) { return $a + 1; }", "<?php\nprice(1);"),
    "rb": ("class Price\n  def self.of = 1\nend", "\nPrice.of"),
    "java": ("class Price { int of() { return 1; } }", "class Till {\nPrice due; }"),
    "dart": ("int price(int a) => a + 1;", "import 'a.dart';\nint due() => price(1);"),
}


@pytest.mark.parametrize("ending", USES)
def test_a_name_that_is_gone_does_not_pass_for_a_library(root, ending):
    declared, used = USES[ending]
    commit(root, {f"a.{ending}": declared, f"b.{ending}": used})
    write(root, {f"b.{ending}": used.replace("\n", "\n\n")})
    renamed = changed(root, f"a.{ending}", "rice", "ledge")
    assert {site.line for each in renamed.broken for site in each.users[0].sites} == {3}
    write(root, {f"a.{ending}": ""})
    removed = codeweft.open(root).changes().result
    assert (removed.broken, [site.line for site in removed.possible]) == ([], [3])


def test_a_helper_that_only_a_view_calls_is_possibly_missed(root):
    helper = "module Badges\n  def badge(book)\n    book.title\n  end\nend\n"
    commit(root, {"badges.rb": helper, "show.html.erb": "<b><%= badge(@book) %></b>\n"})
    result = changed(root, "badges.rb", "def badge", "def label")
    assert [site.file for site in result.possible] == ["show.html.erb"]


@pytest.mark.parametrize(
    ("test", "nearest"),
    [("client.get('/total')", []), ("app.total()", ["pytest test_app.py::test_total"])],
)
def test_any_test_may_reach_what_a_route_does(root, test, nearest):
    tests = f"import app\ndef test_total(client):\n    {test}\n"
    commit(root, {"app.py": APP, "pytest.ini": "", "test_app.py": tests})
    commands = changed(root, "app.py", "return 1", "return 2").test_commands
    expected = [*((each, True) for each in nearest), ("pytest", False)]
    assert [(each.command, each.partial) for each in commands] == expected


LIMIT = "LIMIT = compute(1, 2, 3) + other(4, 5)\ndef g():\n    return LIMIT\n"
HALF = "function half(a) { return a / 2 + a % 2 }\nfunction g() {\n  half(1)\n}\n"
MAKER = "class K:\n    def m(self): ...\ndef make(): return K()\ndef g(): make().m()\n"


@pytest.mark.parametrize(
    ("path", "text", "edits"),
    [
        ("a.py", LIMIT, {"LIMIT =": "MOST =", "g()": "g(LIMIT=MOST)"}),
        ("a.js", HALF, {"half(a)": "halve(a)", "  half(1)\n": "/*\n  half(1)\n*/\n"}),
        ("a.js", HALF, {"half(a)": "half(a, b)", "g()": "g(half)"}),
        ("a.py", MAKER, {"m(self)": "m(self, n=1)", "K()": "unknown"}),
    ],
    ids=["now a parameter", "now a comment", "shadowed", "its receiver is no longer known"],
)
def test_what_only_looks_as_it_did_is_not_broken(root, path, text, edits):
    commit(root, {path: text})
    for old, new in edits.items():
        result = changed(root, path, old, new)
    assert result.broken == []


def test_a_call_that_always_went_to_a_library_is_not_broken(root):
    text = "def load(a):\n    return a.strip().lower() + a\ndef ours():\n    return load(1)\n"
    text += "def theirs():\n    from json import load\n    return load(2)\n"
    commit(root, {"a.py": text})
    [broken] = changed(root, "a.py", "def load", "def read").broken
    assert [user.symbol.name for user in broken.users] == ["ours"]


def test_a_component_that_needs_no_import_is_possibly_missed(root):
    commit(root, {"Page.vue": "<template><Knob/></template>", "Knob.vue": "<template/>"})
    (root / "Knob.vue").unlink()
    assert [site.file for site in codeweft.open(root).changes().result.possible] == ["Page.vue"]


def test_a_removed_page_is_not_a_dotted_name(root):
    commit(root, {"shop/index.html": "<p>", "a.py": 'A = "shop.index"\nB = "shop/index.html"\n'})
    (root / "shop/index.html").unlink()
    assert [site.line for site in codeweft.open(root).changes().result.possible] == [2]


def test_a_colon_within_a_segment_starts_no_parameter(root):
    pages = '<a href="/totals">\n<a href="/total:reset">\n'
    commit(root, {"app.py": APP.replace("/total", "/total:reset"), "page.html": pages})
    assert [site.line for site in changed(root, "app.py", ":reset", "/zero").possible] == [2]


def test_a_key_that_a_schema_loses_is_possibly_missed(root):
    schema = """\
import { z } from "zod";
export const filter = z.object({ ids: z.string(), page: z.object({ size: z.number() }) }).strict();
export type Filter = z.infer<typeof filter>;
"""
    users = """\
import { Filter } from "./schema";
export function load(given: Filter) {
  return [given.ids,
    given.page];
}
export function other(row) { return row.ids; }
"""
    commit(root, {"schema.ts": schema, "load.ts": users})
    result = changed(root, "schema.ts", "ids: z.string(), ", "")
    assert [(s.line, s.reason) for s in result.possible] == [(3, "filter: has no key ids")]


def test_a_key_that_a_dict_loses_is_possibly_missed(root):
    text = (
        'LIMITS = {"rows": 1, "pages": 2}\ndef f():\n    return LIMITS["rows"], LIMITS["pages"]\n'
    )
    commit(root, {"a.py": text})
    assert changed(root, "a.py", ": 1", ": 3").possible == []
    assert [site.line for site in changed(root, "a.py", '"rows":', '"lines":').possible] == [3]


SERVER = """\
package api
type NoteJSON struct {
    Title string `json:"title"`
    Body string `json:"body"`
    Due int `json:"due"`
    Owner int `json:"ownerid,omitempty" form:"ownerid"`
}
"""
CLIENT = """\
export interface INote { title: string; body: string; due: number;
  ownerid: number }
export interface Flat { rooms: number;
  ownerid: number }
export interface Reply {
  shortTitle: string }
"""


@pytest.mark.parametrize(
    ("path", "old", "new", "lines"),
    [
        ("note.go", 'json:"ownerid', 'json:"userId', [2]),
        ("note.go", "Title string", "Heading string", []),
        ("Reply.java", "shortTitle", "brief", [6]),
    ],
)
def test_a_field_that_another_language_mirrors_is_possibly_missed(root, path, old, new, lines):
    reply = "class Reply {\n  String shortTitle;\n}\n"
    commit(root, {"note.go": SERVER, "Reply.java": reply, "types.ts": CLIENT})
    assert [site.line for site in changed(root, path, old, new).possible] == lines


def test_a_comment_in_a_catalog_of_translations_is_no_use(root):
    catalog = '#. placeholder {0}: short_title\nmsgid "{short_title}"\n'
    commit(root, {"a.py": "def short_title(): ...\n", "de.po": catalog})
    assert [site.line for site in changed(root, "a.py", "short_title", "brief").possible] == [2]

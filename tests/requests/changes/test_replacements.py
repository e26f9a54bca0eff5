"""A lost symbol breaks its users, unless code that the graph cannot see into may now supply it."""

import pytest

import codeweft
from support import commit, write

PROJECTS = {
    "types.ts": {
        "types.ts": "export class Order {\n  total = 1;\n  pay() {}\n}\n",
        "due.ts": 'import { Order } from "./types";\nconst due = (o: Order) => [o.total, o.pay()];',
    },
    "till.py": {
        "till.py": "class Till:\n    def ring(self): ...\ndef make():\n    return Till()\n",
        "shop.py": "from till import make\ndef sell():\n    make().ring()\n",
    },
    "src/till.rs": {
        "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\ncoins = "1"\n',
        "src/till.rs": "pub fn ring() {}\n",
        "src/lib.rs": "mod till;\npub fn sell() { till::ring(); }\n",
    },
    "till.rb": {
        "till.rb": "class Till\n  def ring = 1\nend\n",
        "shop.rb": "def sell\n  Till.new.ring\nend\n",
    },
    "Till.java": {
        "Till.java": "public class Till {\n  public void ring() {}\n}\n",
        "Shop.java": "class Shop { void sell(Till till) { till.ring(); } }\n",
    },
}
MAKE = "def make():\n    return Till()\n"


def after(root, path, text):
    commit(root, PROJECTS[path])
    return codeweft.open(write(root, {path: text})).changes().result


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("types.ts", 'export { Order } from "./generated/models";'),
        ("types.ts", 'export * from "generated";'),
        ("types.ts", 'export type Order = import("generated").Order;'),
        ("types.ts", 'import { mix } from "mixer";\nexport class Order extends mix(Object) {}'),
        ("till.py", "from coins import *\n"),
        ("till.py", "def __getattr__(name): ...\n"),
        ("till.py", f"class Till:\n    def __getattr__(self, name): return print\n{MAKE}"),
        ("src/till.rs", "pub use coins::*;\n"),
        ("src/till.rs", "coins::handlers!(ring, void);\n"),
        ("src/till.rs", "fn ring() {}\n"),
        ("src/till.rs", 'include!(concat!(env!("OUT_DIR"), "/till.rs"));\n'),
        ("till.rb", "class Till\n  NAMES.each { |name| define_method(name) { 1 } }\nend\n"),
    ],
)
def test_possibly_broken(root, path, text):
    result = after(root, path, text)
    assert result.broken == []
    assert {site.file for site in result.possible} - {path}


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        ("types.ts", 'export { Other } from "generated";', "removed"),
        ("types.ts", "export class Order {\n  pay() {}\n}\n", "removed"),
        ("types.ts", "export class Order {\n  total = 1;\n  private pay() {}\n}", "is now private"),
        (
            "types.ts",
            "export default class Order {\n  total = 1;\n  pay() {}\n}\n",
            "no longer reachable by this name",
        ),
        ("till.py", f"import os\nclass Till:\n    home = os.getcwd()\n{MAKE}", "removed"),
        ("src/till.rs", "use coins::Coin;\n", "removed"),
        ("Till.java", "public class Till {\n  private void ring() {}\n}\n", "is now private"),
    ],
)
def test_broken(root, path, text, why):
    assert after(root, path, text).broken[0].why == why


APP = "from fastapi import FastAPI\napp = FastAPI()\n"
SHOP = {
    "app.py": APP + '@app.get("/api/orders")\ndef orders(): ...\n',
    "client.ts": 'export const load = () => fetch("/api/orders");\n',
    "migrations/1.sql": "CREATE TABLE orders (id int, total int);\n",
    "report.py": 'def report(db):\n    db.execute("SELECT total FROM orders")\n',
}


@pytest.mark.parametrize(
    ("path", "text", "broken"),
    [
        ("app.py", APP, "client.ts"),
        ("app.py", APP + "import crud\napp.include_router(crud.router_for('orders'))\n", None),
        ("migrations/2.sql", "ALTER TABLE orders DROP COLUMN total;", "report.py"),
        ("migrations/2.sql", "ALTER TABLE orders RENAME total TO due;", "report.py"),
        ("migrations/2.py", 'def up(db):\n    db.execute("DROP TABLE orders")', "report.py"),
        ("migrations/2.sql", "ALTER TABLE orders DROP COLUMN id;", None),
        ("migrations/2.down.sql", "ALTER TABLE orders DROP COLUMN total;", None),
        ("migrations/2.sql", "-- +goose Up\n-- +goose Down\nDROP TABLE orders;", None),
        ("migrations/2.sql", "-- migrate:down\n-- update it\nDROP TABLE orders;", None),
        ("migrations/2.sql", "-- Downloads moved\nDROP TABLE orders;", "report.py"),
        ("migrations/2.py", 'def downgrade(db):\n    db.execute("DROP TABLE orders")', None),
        ("migrations/2.js", 'const up = 0;\nconst down = () => run("DROP TABLE orders");', None),
        ("migrations/2.js", 'use({\n  up() {},\n  down: () => run("DROP TABLE orders") });', None),
        ("migrations/2.sql", "-- //@UNDO\nDROP TABLE orders;", None),
        ("migrations/revert/2.sql", "DROP TABLE orders;", None),
        ("migrations/2.sql", "DROP TABLE orders;\nALTER TABLE copy RENAME TO orders;", None),
        ("migrations/1.sql", "CREATE TABLE orders (LIKE sales);", None),
    ],
)
def test_routes_and_tables(root, path, text, broken):
    assert broken_files(root, SHOP, {path: text}) == ({broken} if broken else set())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("migrations/2.py", 'import db\ndb.RunSQL("SELECT 1", "DROP TABLE orders")'),
        ("migrations/2_drop_undo_log.sql", "DROP TABLE orders;"),
    ],
)
def test_a_drop_in_an_unknown_direction_is_only_possible(root, path, text):
    result = codeweft.open(write(commit(root, SHOP), {path: text})).changes().result
    assert result.broken == []
    assert [site.file for site in result.possible] == ["report.py"]


@pytest.mark.parametrize(
    ("then", "is_broken"),
    [
        ('op.create_table("orders", op.Column("total"))', False),
        ('op.create_table(\n        "orders",\n    )', False),
        ("Order.__table__.create(op.get_bind())", False),
        ('op.rename_table("copy", "orders")', False),
        ('op.create_table("carts")', True),
        ('pass  # orders is gone\ndef downgrade():\n    op.create_table("orders")', True),
    ],
)
def test_an_orm_may_make_a_dropped_table_again(root, then, is_broken):
    text = f'def upgrade():\n    op.execute("DROP TABLE orders")\n    {then}\n'
    result = codeweft.open(write(commit(root, SHOP), {"migrations/2.py": text})).changes().result
    assert bool(result.broken) == is_broken
    assert is_broken or "report.py" in [site.file for site in result.possible]


@pytest.mark.parametrize(
    ("path", "text", "user", "call"),
    [
        (
            "src/lib.rs",
            "mod shop;\npub struct Till;\nimpl Till {\n    pub fn ring(&self) {}\n}\n",
            "src/shop.rs",
            "fn sell(till: crate::Till) { till.NAME(); }\n",
        ),
        ("till.rb", "class Till\n  def ring = 1\nend\n", "shop.rb", "Till.new.NAME\n"),
    ],
)
@pytest.mark.parametrize("name", ["ring", "from_a_library"])
def test_new_code_calls_a_method_that_the_change_renames(root, path, text, user, call, name):
    edit = {path: text.replace("ring", "chime"), user: call.replace("NAME", name)}
    assert broken_files(root, {path: text}, edit) == ({user} if name == "ring" else set())


OWN = "impl Till {\n    fn count(&self) {}\n}\n"
SHOWN = "impl std::fmt::Display for Till {\n    fn fmt(&self) {}\n}\n"


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        (OWN.replace("impl", "impl Iterator for"), "impl Iterator for Till {\n}\n", set()),
        (OWN.replace("impl", "impl Iterator for"), "", {"src/shop.rs"}),
        (OWN, "impl Iterator for Till {}\n", set()),
        (OWN, "coins::counted!(Till);\n", set()),
        (OWN, "impl Till {\n    coins::getter!(count);\n}\n", set()),
        (SHOWN + OWN, SHOWN, {"src/shop.rs"}),
    ],
)
def test_a_trait_or_a_macro_may_supply_a_rust_method(root, old, new, broken):
    start = "mod shop;\npub struct Till;\n"
    files = {"src/lib.rs": start + old, "src/shop.rs": "fn sell(t: crate::Till) { t.count(); }\n"}
    assert broken_files(root, files, {"src/lib.rs": start + new}) == broken


@pytest.mark.parametrize(
    "now", ["function use(x) {\n  const { ring } = x;\n", "function use({}, ring) {\n"]
)
def test_a_local_takes_the_place_of_a_removed_symbol(root, now):
    body = "  ring();\n  return ring;\n}\n"
    before = {"a.ts": f"export function ring() {{}}\nfunction use() {{\n{body}"}
    assert broken_files(root, before, {"a.ts": now + body}) == set()


def test_a_base_may_answer_any_call(root):
    base = "class Base\n  def method_missing(name) = 1\nend\nclass Till < Base\n"
    files = {"till.rb": f"{base}  def ring = 1\nend\n", "shop.rb": "Till.new.ring\n"}
    assert broken_files(root, files, {"till.rb": f"{base}end\n"}) == set()


def test_every_ruby_object_has_some_methods(root):
    till = "class Till\n  def as_json = 1\n  def ring = 2\nend\n"
    files = {"till.rb": till, "a.rb": "Till.new.as_json\n", "b.rb": "Till.new.ring\n"}
    assert broken_files(root, files, {"till.rb": "class Till\nend\n"}) == {"b.rb"}


def test_a_symbol_may_move_into_an_included_file(root):
    till = 'include!("more.rs");\n'
    commit(root, PROJECTS["src/till.rs"] | {"src/till.rs": f"{till}pub fn ring() {{}}\n"})
    write(root, {"src/till.rs": till, "src/more.rs": "pub fn ring() {}\n"})
    result = codeweft.open(root).changes().result
    assert result.broken == []
    assert "src/lib.rs" in [site.file for site in result.possible]


def test_narrowing_to_a_crate_concerns_only_other_crates(root):
    main = {"src/main.rs": "fn main() { shop::till::ring(); }\n"}
    commit(root, PROJECTS["src/till.rs"] | main)
    write(root, {"src/till.rs": "pub(crate) fn ring() {}\n"})
    assert [site.file for site in codeweft.open(root).changes().result.possible] == ["src/main.rs"]


def test_narrowing_to_an_assembly_concerns_only_other_projects(root):
    till = "public class Till {\n  public static void Ring() {}\n}\n"
    files = {"a/a.csproj": "<Project/>", "b/b.csproj": "<Project/>", "a/Till.cs": till}
    users = {f"{n}/ui/{n}.cs": f"class {n} {{ void Go() {{ Till.Ring(); }} }}" for n in "ab"}
    commit(root, files | users)
    write(root, {"a/Till.cs": till.replace("public static", "internal static")})
    assert [site.file for site in codeweft.open(root).changes().result.possible] == ["b/ui/b.cs"]


def broken_files(root, before, after):
    result = codeweft.open(write(commit(root, before), after)).changes().result
    return {site.file for each in result.broken for user in each.users for site in user.sites}


OWLS = """\
import { sqliteTable, text } from "drizzle-orm/sqlite-core";
export const owls = sqliteTable("owl", {
  id: text("id"),
  kind: text("kind"),
});
"""


@pytest.mark.parametrize(
    ("new", "broken"),
    [('kind: text("breed"),', {"raw.ts"}), ("", {"raw.ts", "nest.ts"})],
)
def test_a_field_outlasts_the_name_of_its_column(root, new, broken):
    files = {
        "schema.ts": OWLS,
        "nest.ts": 'import { owls } from "./schema";\nexport const kind = () => owls.kind;\n',
        "raw.ts": 'export const raw = (db) => db.run("SELECT kind FROM owl");\n',
    }
    edit = {"schema.ts": OWLS.replace('kind: text("kind"),', new)}
    assert broken_files(root, files, edit) == broken


@pytest.mark.parametrize(("direction", "broken"), [("up", {"show.php"}), ("down", set())])
def test_a_laravel_migration_drops_a_column(root, direction, broken):
    step = "<?php\nfunction {}() {{\n  Schema::{}('songs', fn ($t) => $t->{}('title'));\n}}\n"
    files = {
        "migrations/1.php": step.format("up", "create", "string"),
        "Song.php": "<?php\nclass Song extends Illuminate\\Database\\Eloquent\\Model {}\n",
        "show.php": "<?php\nfunction show(Song $song) { return $song->title; }\n",
    }
    edit = {"migrations/2.php": step.format(direction, "table", "dropColumn")}
    assert broken_files(root, files, edit) == broken


def test_migrations_run_in_the_order_of_their_numbers(root):
    steps = {
        "migrations/V9__drop.sql": "ALTER TABLE orders DROP COLUMN total;",
        "migrations/V10__add.sql": "ALTER TABLE orders ADD COLUMN total text;",
    }
    assert codeweft.open(write(commit(root, SHOP), steps)).changes().result.broken == []


@pytest.mark.parametrize(
    ("suffix", "owner", "user"),
    [
        (
            "php",
            "<?php\ntrait Taxed {\n  public function tax() {}\n}\n",
            "<?php\nclass Cart {\n  use Taxed;\n  function total() { $this->tax(); }\n}\n",
        ),
        (
            "cs",
            "partial class Cart {\n  public static void Tax() {}\n}\n",
            "partial class Cart {\n  class Line { void Total() { Cart.Tax(); } }\n}\n",
        ),
    ],
)
def test_a_private_member_may_have_users_in_other_files(root, suffix, owner, user):
    commit(root, {f"a.{suffix}": owner, f"b.{suffix}": user})
    write(root, {f"a.{suffix}": owner.replace("public", "private")})
    result = codeweft.open(root).changes().result
    assert [change.how for change in result.changes] == [["signature"]]
    assert result.broken == []


def test_rust_gives_into_to_the_source_of_a_conversion(root):
    files = {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/c.rs": "pub struct Coin;\nimpl Into<u8> for Coin {\n  fn into(self) -> u8 { 1 }\n}\n",
        "src/lib.rs": "mod c;\npub fn old(c: c::Coin) -> u8 { c.into() }\n",
    }
    edit = {
        "src/c.rs": "pub struct Coin;\nimpl From<Coin> for u8 { fn from(_: Coin) -> u8 { 1 } }\n",
        "src/lib.rs": files["src/lib.rs"] + "pub fn new(c: c::Coin) -> u8 { c.into() }\n",
    }
    assert broken_files(root, files, edit) == set()


@pytest.mark.parametrize(
    ("method", "call", "broken"),
    [
        ("self.name", "Till.name", set()),
        ("to_enum", "Till.new.to_enum", set()),
        ("name", "Till.new.name", {"shop.rb"}),
    ],
)
def test_a_ruby_class_keeps_what_every_class_has(root, method, call, broken):
    files = {"till.rb": f"class Till\n  def {method} = 1\nend\n"}
    edit = {"till.rb": "class Till\nend\n", "shop.rb": f"def sell\n  {call}\nend\n"}
    assert broken_files(root, files, edit) == broken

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
        ("till.py", "class Till:\n    def ring(self): ...\ndef make(f=id):\n    return f()\n"),
        ("src/till.rs", "pub use coins::*;\n"),
        ("src/till.rs", "coins::handlers!(ring, void);\n"),
        ("src/till.rs", "fn ring() {}\n"),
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

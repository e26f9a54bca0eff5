"""Each real server, from the files to the graph. `.ci/install-servers` installs them all."""

import pytest

import codeweft
from codeweft.index.index import Index
from codeweft.index.lsp.sync import LspSync
from codeweft.workspace.user_config import set_trust
from real_servers import program_of, servers_for
from support import calls, write

# In each, `main` calls a method through a callback's result, an alias, and an outside namesake.
PYTHON = {
    "lib.py": """\
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

class Cart:
    def pay(self): ...

def rate(): ...
def upper(): ...
def made(make: Callable[[], T]) -> T: ...

ALIAS = rate
""",
    "app.py": """\
from lib import ALIAS, Cart, made

def main():
    "é😀", made(lambda: Cart()).pay()
    ALIAS()
    made(lambda: "").upper()
""",
}
TYPESCRIPT = {
    "tsconfig.json": "{}",
    "lib.ts": """\
export class Cart { pay() {} }
export function rate() {}
export function trim() {}
export function made<T>(make: () => T): T { return make(); }
export const ALIAS = rate;
""",
    "app.ts": """\
import { ALIAS, Cart, made } from "./lib";

export function main() {
  "é😀"; made(() => new Cart()).pay();
  ALIAS();
  made(() => "").trim();
}
""",
}
GO = {
    "go.mod": "module example.com/m\n\ngo 1.21\n",
    "lib.go": """\
package main

type Cart struct{}

func (Cart) pay() {}
func rate()       {}
func Error()      {}

func made[T any](make func() T) T { return make() }

var ALIAS = rate
""",
    "app.go": """\
package main

func main() {
	_ = "é😀"; made(func() Cart { return Cart{} }).pay()
	ALIAS()
	made(func() error { return nil }).Error()
}
""",
}
PROJECTS = {"go": ("go", GO), "python": ("py", PYTHON), "typescript": ("ts", TYPESCRIPT)}


@servers_for(*PROJECTS)
def test_a_real_server_settles_the_calls(root, server):
    language = server.languages[0]
    chosen = {language: [str(program_of(server, root).executable)]}
    ending, files = PROJECTS[language]
    set_trust(root, bool(server.unsafe))
    assert codeweft.open(write(root, files)).build(lsp_all=True, servers=chosen).warnings == []

    found = {to: basis for source, to, basis in calls(root) if source == f"app.{ending}#main"}
    [outside] = [to for to in found if to.startswith("external:")]
    ours = [f"lib.{ending}#{name}" for name in ("made", "Cart.pay", "rate")]
    assert found == dict.fromkeys([outside, *ours], "lsp")


@servers_for("python", only_safe=True)
@pytest.mark.parametrize("project", [".", "other"])
def test_a_running_server_sees_a_type_change_in_another_file(root, server, project):
    library = (
        "class Cart:\n def pay(_): ...\nclass Loan:\n def pay(_): ...\ndef made() -> {}: ...\n"
    )
    app = "from lib import made\ndef main():\n    made().pay()\n"
    write(root, {f"{project}/pyproject.toml": "", f"{project}/app.py": app})
    index = Index(root)
    lsp_sync = LspSync(index, commands={"python": [str(program_of(server, root).executable)]})
    try:
        for made in ("Cart", "Loan"):
            write(root, {"lib.py": library.format(made)})
            assert lsp_sync.sync(wait=False) == []
            told = {to for _, to, basis in calls(root) if basis == "lsp"}
            assert told == {f"lib.py#{made}.pay"}
    finally:
        lsp_sync.rest()

"""What a server says of a prototype holds for its definition."""

import shlex

from scripted_server import install
from support import export, run, write

FILES = {
    "cart.hpp": "struct Cart {\n  virtual void pay();\n};\n",
    "cart.cpp": '#include "cart.hpp"\nvoid Cart::pay() {}\n',
    "gift.cpp": "template <class T> struct Gift : T::Cart {\n  void pay() {}\n};\n",
}


def test_an_override_joins_the_definitions(root, only_tools):
    program = install(
        only_tools,
        "mine",
        answers={("gift.cpp", 1): [("cart.hpp", 1, 8)]},
        implementations={("cart.hpp", 2): [("gift.cpp", 2, 8)]},
    )
    run("build", "--server", f"cpp={shlex.quote(str(program))}", write(root, FILES))
    found = {
        (e["from"], e["to"], e["basis"]) for e in export(root) if e.get("kind") == "dispatches"
    }
    assert found == {("cart.cpp#Cart.pay", "gift.cpp#Gift.pay", "lsp")}

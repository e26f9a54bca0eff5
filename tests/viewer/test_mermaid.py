"""`--format mermaid`."""

import re

from support import PAIR, posix_only, printed, run, write


def drawn(*line):
    return printed(*line, "--format", "mermaid")


def arrows(text):
    """As the first lines of the labels at their ends, and the line between."""
    labels = dict(re.findall(r'(n\d+)\(?\["(.*?)(?:<br>|")', text))
    found = re.findall(r"^  (n\d+) (.+) (n\d+)$", text, re.MULTILINE)
    return {(labels[source], line, labels[target]) for source, line, target in found}


def test_a_trace_in_full(shop):
    assert drawn("callees", "Cart.total", shop).splitlines() == [
        "flowchart LR",
        "  %% audit: current; 1 edge, all static",
        "  %% next: answer (in source order)",
        '  n0(["Cart.total<br>shop/cart.py#58;5<br>start"])',
        '  n1["add_tax<br>shop/prices.py#58;1"]',
        '  n0 -->|"calls"| n1',
    ]


def test_arrows_point_from_the_caller_whichever_way_is_asked(shop):
    for line in (
        ["callers", "add_tax"],
        ["impact", "add_tax"],
        ["path", "shop/main.py#main", "add_tax"],
        ["tour", "How is tax added to the total of a cart?"],
    ):
        assert ("Cart.total", '-->|"calls"|', "add_tax") in arrows(drawn(*line, shop))


def test_a_guess_is_dotted(shop):
    write(shop, {"till.py": "def ring(basket):\n    basket.total()\n"})
    assert arrows(drawn("callees", "ring", "--max-depth", 1, shop)) == {
        ("ring", '-.->|"calls (guess)"|', "Cart.total")
    }
    assert 'rest>"not drawn<br>1 possible use"]' in drawn("callers", "Cart.total", shop)


def test_the_map_is_drawn_in_layers(shop):
    text = drawn("map", shop)
    assert re.findall("subgraph (\\w+)", text) == ["layer2", "layer1", "layer0"]
    assert ("shop/cart.py", "-->", "shop/prices.py") in arrows(text)
    refusal = run("map", "--aspect", "hotspots", "--format", "mermaid", shop, status=2)
    assert "only the layers" in refusal.stderr


def test_a_miss_is_drawn_as_such_with_its_candidates(shop):
    text = drawn("callers", "add_tux", shop)
    assert 'none["nothing found"]' in text
    assert re.search("%% +shop/prices.py#add_tax", text)


@posix_only
def test_names_stay_text(root):
    name = 'a"]-->x<b>`*__$$%%{init}%%\nclick;#.py'
    lines = drawn("callers", "helper", write(root, {name: PAIR})).splitlines()
    assert len(lines) == 6
    place = lines[3].split("<br>")[1]
    assert re.fullmatch(r"([a-z0-9.-]|#\d+;)+", place)
    decoded = re.sub(r"#(\d+);", lambda found: chr(int(found[1])), place)
    assert decoded == name.replace("\n", "\\n") + ":1"
    assert "%%{" not in drawn("callers", "%%{init: {}}%%", root)


def test_more_than_mermaid_draws_is_refused(root):
    write(root, {"a.py": PAIR + "".join(f"def c{n}(): helper()\n" for n in range(500))})
    assert "--max-nodes" in run("callers", "helper", "--format", "mermaid", root, status=2).stderr
    assert len(arrows(drawn("callers", "helper", "--max-nodes", 500, root))) == 500

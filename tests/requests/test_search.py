import pytest

import codeweft
from codeweft.render.reply import as_text
from support import write

FILES = {
    "src/shop/orders.py": '''\
def place(order):
    reserve(order)


def reserve(order):
    if not order.lines:
        raise ValueError(f"Order {order.id} has nothing left to hold back for {order.buyer}")


def describe(order):
    """An order has a buyer. Nothing is left out: we hold each line, front to back."""
''',
    "src/shop/auth.py": "def check(token): ...\n",
    "src/shop/locale.py": '''\
def greet():
    """向顾客发送欢迎消息"""


def close():
    """关闭数据库连接。データベースを閉じる"""
''',
    "web/cart.ts": "function total() {\n  return 1\n}\nfunction tax() {\n  return 2\n}\n",
    "net/pool.go": "package net\n\n// Drain waits.\n// Stragglers are evicted.\nfunc Drain() {}\n",
    "tests/test_orders.py": "def test_reserve_order_twice():\n    'reserve an order twice'\n",
    "README.md": """\
# Shop

Sells things.

## Deployment

First build the image.

Then rotate the credentials, or the rollout stalls.
""",
    "docs/orders.md": "".join(f"# Part {n}\n\nTo place an order, place it.\n\n" for n in range(9)),
    "docs/notes.txt": "Filler text. " * 60 + "The warehouse shuts at noon. " + "More. " * 90,
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return codeweft.open(write(tmp_path_factory.mktemp("shop"), FILES))


def first(repository, query, **options):
    return repository.lookup(query, **options).result.hits[0]


@pytest.mark.parametrize(
    ("trace", "innermost"),
    [
        (
            '  File "/venv/site-packages/shop/orders.py", line 2, in place\n'
            '  File "/venv/site-packages/shop/auth.py", line 900, in check',
            "check",
        ),
        ("  at C:\\app\\web\\cart.ts:5:3\n  at C:\\app\\web\\cart.ts:2:3", "tax"),
        ("example.org/net.Drain(...)\n\t/go/src/net/pool.go:77 +0x1d", "Drain"),
    ],
)
def test_a_stack_trace_leads_to_its_innermost_frame(shop, trace, innermost):
    assert first(shop, f"It crashes\n{trace}").label == innermost


def test_a_frame_in_another_package_is_not_taken_for_ours(shop):
    hits = shop.lookup('It crashes\n  File "/venv/other/auth.py", line 1, in run').result.hits
    ours = shop.lookup('It crashes\n  File "/venv/shop/auth.py", line 1, in run').result.hits
    assert "check" not in [hit.label for hit in hits]
    assert ours[0].label == "check"


def test_a_message_is_found_though_values_were_filled_in(shop):
    hit = first(shop, "Checkout fails\nValueError: Order 17 has nothing left to hold back for Ann")
    assert (hit.label, hit.passage.line) == ("reserve", 7)
    assert hit.passage.text.startswith('raise ValueError(f"Order {order.id}')


def test_the_comment_above_a_function_is_its_own(shop):
    assert first(shop, "evict stragglers").label == "Drain"


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("数据库", "close"),
        ("如何发送欢迎消息", "greet"),
        ("データベース", "close"),
        ("客", "greet"),
    ],
)
def test_text_without_spaces_is_found(shop, query, label):
    reply = shop.lookup(query)
    assert (reply.result.hits[0].label, reply.next.action) == (label, "answer")


def test_characters_that_stand_apart_are_no_word(shop):
    assert shop.lookup("库数").result.hits == []


def test_tests_are_demoted_unless_they_are_asked_for(shop):
    assert first(shop, "reserve order").label == "reserve"
    assert first(shop, "reserve order twice", include_tests=True).file == "tests/test_orders.py"


def test_prose_gives_the_passage_that_fits(shop):
    reply = shop.lookup("how do I rotate credentials?")
    hit = reply.result.hits[0]
    assert (hit.kind, hit.name, hit.passage.line) == ("section", "Deployment", 9)
    assert "  9: Then rotate the credentials, or the rollout stalls." in as_text(reply)


def test_a_passage_is_cut_from_a_long_line(shop):
    passage = first(shop, "when does the warehouse shut?").passage
    assert "warehouse shuts" in passage.text
    assert len(passage.text) <= 240


def test_prose_does_not_crowd_out_code(shop):
    hits = shop.lookup("place an order", limit=4).result.hits
    assert hits[0].label == "place"
    assert sum(hit.kind == "section" for hit in hits) <= 1


def test_a_miss_offers_words_to_try(shop):
    assert "stragglers" in shop.lookup("straglers").result.suggestions
    assert shop.lookup("describ_").result.suggestions[0] == "describe"
    assert shop.lookup("describe").result.suggestions == []


def test_a_miss_says_why(shop):
    elsewhere = shop.lookup("stragglers", in_="web").next
    assert elsewhere.request == {"type": "lookup", "query": "stragglers"}
    assert "the query has none" in shop.lookup("=> ?!").next.reason


def test_an_edit_changes_what_is_found(root):
    repository = codeweft.open(write(root, {"a.py": "def f():\n    'walrus'\n"}))
    assert first(repository, "walrus").label == "f"
    write(root, {"a.py": "def f():\n    'narwhal tusk'\n"})
    assert repository.lookup("walrus").result.hits == []
    assert first(repository, "narwhal").label == "f"


@pytest.mark.parametrize("query", ["", "\n", '"', "a" * 50_000, "x.py " * 9_000, "²", "\u0301 a.b"])
def test_any_text_is_a_query(shop, query):
    assert shop.lookup(query).next.reason
    assert shop.tour(query).next.reason


def test_a_test_in_a_source_file_ranks_below_the_code(root):
    code = """\
fn is_agent(author: &str) -> bool { true }
mod tests {
    #[test]
    fn known_author_is_an_agent() { assert!(is_agent("known author agent")); }
}
"""
    write(root, {"src/lib.rs": code})
    hits = codeweft.open(root).lookup("known author is an agent").result.hits
    assert hits[0].id == "src/lib.rs#is_agent"

import random

import pytest

import codeweft
from codeweft.render.reply import as_text
from support import commit, posix_only, write

LONG = "def long(items):\n" + "".join(f"    step_{n} = items[{n}]  # é日\n" for n in range(400))
LEDGER = {
    "ledger.py": '''\
def post_refund(book, amount):
    """Enter a refund in the ledger."""
    entry = book.open_entry(amount)
    if entry.is_locked or amount < 0:
        raise ValueError(entry)
    entry.sign = -1
    return book.close_entry(entry)


def post_charge(book, amount):
    entry = book.open_entry(amount)
    if entry.is_locked or amount < 0:
        raise ValueError(entry)
    entry.sign = 1
    return book.close_entry(entry)


def balance(book, amount):
    total = sum(each.value for each in book)
    for each in book.pending():
        total += each.estimate()
    print(total)
    return total
''',
    "desk.py": "from ledger import post_refund\n\ndef serve(book):\n    post_refund(book, 1)\n",
    "tests/test_it.py": "import ledger\n\ndef test_one():\n    ledger.post_refund(None, 1)\n",
}


def spans(reply):
    excerpts = reply.result.excerpts
    return [(e.symbol.file, p.line, p.end_line) for e in excerpts for p in e.passages]


@pytest.mark.parametrize(
    ("handle", "lines"),
    [
        ("Van.deliver", (13, 15)),
        ("carriers.py:14", (13, 15)),
        ("carriers.py:3-7", (3, 7)),
        ("src/post/carriers.py#L7-L3", (3, 7)),
        ("carriers.py:20-900", (20, 21)),
        ("carriers.py:10", (1, 21)),
        ("carriers.py", (1, 21)),
    ],
)
def test_a_handle_gives_its_lines(post, handle, lines):
    assert spans(post.source(handle)) == [("src/post/carriers.py", *lines)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_the_text_is_exact_and_has_the_comment_above(root, encoding):
    text = "package a\r\n\r\n// Café opens.\r\nfunc Open() {\r\n\treturn\r\n}\r\n"
    reply = codeweft.open(write(root, {"a.go": text.encode(encoding)})).source("Open")
    assert as_text(reply).endswith("3\t// Café opens.\n4\tfunc Open() {\n5\t\treturn\n6\t}")


def test_a_file_need_not_be_indexed_but_must_not_be_ignored(root):
    commit(root, {".gitignore": ".env\n", "app.ini": "[a]\nb = 1\n", "a.py": ""})
    repository = codeweft.open(write(root, {".env": "KEY=1\n"}))
    assert repository.source("app.ini:2-2").result.excerpts[0].passages[0].text == "b = 1"
    assert (spans(repository.source(".env")), repository.source(".env").next.reason) == (
        [],
        "it is ignored",
    )


@posix_only
@pytest.mark.parametrize("handle", ["../private.py", "../private.py:1-2", "{}/private.py", "link"])
def test_nothing_outside_the_root_is_read(shop, handle):
    write(shop.parent, {"private.py": "x = 1\n"})
    (shop / "link").symlink_to(shop.parent / "private.py")
    reply = codeweft.open(shop).source(handle.format(shop.parent))
    assert (spans(reply), reply.next.action) == ([], "outside")
    assert ("symbolic link" if handle == "link" else "outside the root") in reply.next.reason


def test_a_line_past_the_end_says_how_many_there_are(post):
    assert "has only 21 lines" in post.source("carriers.py:99").next.reason


def test_what_does_not_fit_can_be_read_by_following_next(root):
    repository = codeweft.open(write(root, {"a.py": LONG}))
    read, request = [], {"handles": "long"}
    while request:
        reply = repository.source(request["handles"], budget=1000)
        read.append(reply.result.excerpts[0].passages[0].text)
        request = reply.next.request
    assert len(read) > 3
    assert "\n".join([*read, ""]) == LONG


def test_a_long_symbol_does_not_crowd_out_a_short_one(root):
    repository = codeweft.open(write(root, {"a.py": LONG, **LEDGER}))
    assert spans(repository.source(["long", "post_charge"], budget=600))[1] == ("ledger.py", 10, 15)


@pytest.mark.parametrize("seed", range(12))
def test_the_budget_is_never_exceeded(root, seed):
    repository = codeweft.open(write(root, {"a.py": LONG, **LEDGER}))
    budget = random.Random(seed).randrange(100, 300 + 300 * seed)
    for asked in ({"handles": ["long", "ledger.py", "desk.py"]}, {"query": "refund items step"}):
        text = as_text(repository.source(budget=budget, **asked), 1000)
        assert len(text.encode()) <= 3 * budget
        assert "cut to fit" not in text, "the query's own count of bytes should be enough"


def test_a_stale_index_is_admitted(shop):
    codeweft.open(shop).build()
    write(shop, {"shop/cart.py": "\n"})
    assert "has changed" in codeweft.open(shop, refresh=False).source("Cart.total").audit.notes[0]


def test_a_pack_has_the_best_match_with_its_caller_twin_and_test(root):
    reply = codeweft.open(write(root, LEDGER)).source(query="enter a refund")
    reasons = {excerpt.symbol.name: excerpt.why for excerpt in reply.result.excerpts}
    assert next(iter(reasons.items())) == ("post_refund", "best match")
    assert reasons["serve"] == "uses post_refund"
    assert reasons["post_charge"] == "much like post_refund"
    assert reasons["test_one"] == "tests post_refund"
    assert reasons.get("balance", "match") == "match"


def test_a_pack_shows_the_matching_part_of_a_long_function(root):
    text = LONG.replace("step_300 ", "overdraft ")
    reply = codeweft.open(write(root, {"a.py": text})).source(query="overdraft", budget=500)
    first, *_, last = spans(reply)
    assert first[1] == 1
    assert last[1] < 302 < last[2]


def test_a_pack_for_unknown_words_is_empty(post):
    reply = post.source(query="zyzzyva")
    assert (reply.result.excerpts, reply.next.action) == ([], "outside")

"""A reply says that its list of callers is whole only if a text search would add nothing."""

import pytest

import codeweft
from codeweft.render.reply import as_text
from support import write

FILES = {
    "billing.py": 'def send_invoice():\n    "Mail the bill."\n\n\ndef notify(): ...\n',
    "run.py": "import billing\n\n\ndef main():\n    billing.send_invoice()\n    billing.notify()\n",
}
CALL = "{{ send_invoice() }}\n"
OVERRIDES = {
    "models.py": "class Base:\n    def save_record(self): ...\n\n\n"
    'class Child(Base):\n    def save_record(self):\n        "Persist the child."\n',
    "app.py": "from models import Base, Child\n"
    "def direct(): Child().save_record()\n"
    "def outer(): direct()\n"
    "def via_base(b: Base): b.save_record()\n"
    "def both(b: Base):\n    direct()\n    b.save_record()\n",
    "tests/test_it.py": "from models import Child\ndef test_it(): Child().save_record()\n",
}


def is_whole(repository, name, **options):
    reply = repository.trace(name, direction="reverse", **options)
    return "would find no more" in reply.next.reason


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, True),
        ({"other.py": "x = 1  # unlike send_invoice\n", "docs/a.html": CALL * 60_000}, True),
        ({"vendor/jobs.py": 'JOB = "billing.send_invoice"\n'}, False),
        ({"large.html": CALL * 60_000}, False),
        ({f"pages/{n}.html": CALL for n in range(501)}, False),
        ({f"pages/{n}.html": CALL for n in range(31)}, False),
    ],
    ids=["alone", "in a comment and docs", "vendored", "large", "bulk", "more than are listed"],
)
def test_text_that_is_not_shown_or_searched_withholds_the_claim(root, more, expected):
    repository = codeweft.open(write(root, FILES | more))
    assert is_whole(repository, "send_invoice") == expected
    assert ("no other user" in as_text(repository.lookup("mail the bill"))) == expected


def test_so_does_a_common_word_that_is_not_listed(root):
    assert is_whole(codeweft.open(write(root, FILES)), "notify")
    assert not is_whole(codeweft.open(write(root, {"jobs.yaml": "handler: notify\n"})), "notify")


def test_so_does_a_limit_on_nodes(root):
    second = {"more.py": "import billing\ndef again():\n    billing.send_invoice()\n"}
    repository = codeweft.open(write(root, FILES | second))
    assert is_whole(repository, "send_invoice", max_nodes=5)
    assert not is_whole(repository, "send_invoice", max_nodes=1)


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.c", "void log_error(int x) {}\n#define FAIL(x) log_error(x)\n", 2),
        (
            "a.rb",
            "class Order\n  after_pay on: :pay, run: :log_error\n  def log_error; end\nend\n",
            2,
        ),
    ],
)
def test_a_call_in_a_macro_and_a_symbol_are_possible_uses(root, path, text, line):
    reply = codeweft.open(write(root, {path: text})).trace("log_error", direction="reverse")
    assert [(site.file, site.line) for site in reply.result.possible] == [(path, line)]


def test_a_lookup_names_the_callers_that_go_through_a_base(root):
    reply = codeweft.open(write(root, OVERRIDES)).lookup("persist the child")
    callers = {each.symbol.name for each in reply.result.neighbors.callers}
    assert callers == {"direct", "via_base", "both"}


def test_an_impact_shows_the_direct_call_of_a_function_that_it_also_reaches_indirectly(root):
    reply = codeweft.open(write(root, OVERRIDES)).trace("Child.save_record", direction="impact")
    sites = {(s.file, s.line) for step in reply.result.steps for s in step.relation.sites}
    assert ("app.py", 7) in sites

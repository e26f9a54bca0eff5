"""Replies show the lines that decide the question, within one budget."""

import json

import pytest

import codeweft
from codeweft.query.excerpts import Candidate, in_order, numbers_in, select
from codeweft.render.reply import as_text
from support import asking, commit, data, git, printed, write

POSTING = """\
def post_{0}(book, amount):
    entry = book.open_entry(amount)
    if entry.is_locked or amount < 0:
        raise ValueError(entry)
    entry.sign = {1}
    return book.close_entry(entry)
"""
STEPS = "".join(f"    step_{n} = items[{n}]\n" for n in range(200))
FILES = {
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "ledger.py": POSTING.format("refund", "-1  # money back") + POSTING.format("charge", "1"),
    "desk.py": "from ledger import post_refund\n\ndef serve(book):\n    post_refund(book, 12)\n",
    "tests/test_it.py": "import ledger\n\ndef test_one():\n    ledger.post_refund(None, 1)\n",
    "batch.py": "def nightly(items):\n" + STEPS.replace("step_150 ", "overdraft "),
    "gate.py": "def login(user):\n    def check():\n        return user.passphrase\n    check()\n",
    "messages/en.json": '{\n  "basket.empty": "Nothing is in your trolley yet"\n}\n',
    "templates/basket.html": '<p>{{ t("basket.empty") }}</p>\n',
    "pages.py": 'def show():\n    return render("templates/basket.html")\n',
    "state.go": """\
package state

// Phase is the stage of a shipment.
type Phase int

const (
\tPacked Phase = iota
\tSent
)

func label(p Phase) int {
\tswitch p {
\tcase Packed:
\t\treturn 1
\t}
\treturn 0
}
""",
}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return codeweft.open(write(tmp_path_factory.mktemp("bank"), FILES))


def test_the_best_hit_is_shown_with_what_a_change_concerns(bank):
    text = as_text(bank.lookup("a refund gives money back"))
    assert "## post_refund  ledger.py:1-6\n1\tdef post_refund(book, amount):\n" in text
    assert "\n5\t    entry.sign = -1  # money back\n" in text
    assert "used by: serve  desk.py:4  | 4: post_refund(book, 12)\n" in text
    assert "much like: post_charge  ledger.py:7-12\n" in text
    assert "pytest tests/test_it.py::test_one" in text


def test_a_long_hit_shows_the_lines_around_the_words_first(bank):
    text = as_text(bank.lookup("check the overdraft"))
    assert "\n152\t    overdraft = items[150]\n" in text


def test_a_hit_on_a_type_names_the_switches_over_it(bank):
    text = as_text(bank.lookup("stage of a shipment"))
    assert "would miss a new variant: label  state.go:13  on Phase, has no arm for Sent" in text


def test_a_nested_function_counts_for_the_one_around_it(bank):
    assert [hit.label for hit in bank.lookup("user passphrase").result.hits] == ["login"]


def test_a_message_leads_through_its_template_to_the_code(bank):
    hit = bank.lookup("Nothing is in your trolley yet").result.hits[0]
    sites = [(site.file, site.line) for site in hit.used_by]
    assert (hit.file, sites) == (
        "messages/en.json",
        [("templates/basket.html", 1), ("pages.py", 2)],
    )


def test_guessed_names_find_what_the_words_do_not(bank):
    assert "login" not in [hit.label for hit in bank.lookup("signing on").result.hits]
    assert data("ask", "signing on", "--expect", "login", bank.root)["hits"][0]["label"] == "login"
    request = {"type": "lookup", "query": "signing on", "reinterpretations": ["login"]}
    assert "## login" in printed("inspect", bank.root, stdin=json.dumps(asking(request)))


def test_a_name_gets_a_short_reply(bank):
    text = as_text(bank.lookup("nightly"))
    assert "1\tdef nightly(items):" in text
    assert len(text) < 1_000


def test_a_lookup_fills_its_budget_and_stays_within_it(root):
    body = "".join(f"    total = apply_discount(total, {n})  # é\n" for n in range(60))
    write(root, {f"shop/m{n}.py": f"def price_{n}(total):\n{body}" for n in range(30)})
    text = as_text(codeweft.open(root).lookup("the total after a discount"))
    assert 5_000 < len(text.encode()) <= 6_000
    assert "cut to fit" not in text


def test_an_answer_is_promised_only_if_a_hit_stands_out(root):
    alike = {f"m{n}.py": f"def work_{n}(job):\n    job.retry()\n" for n in range(8)}
    alike["late.py"] = "def postpone(job):\n    job.retry(after=job.deadline)\n"
    repository = codeweft.open(write(root, alike))
    assert repository.lookup("postpone a job until its deadline").next.action == "answer"
    assert repository.lookup("retry a job").next.action == "clarify"


@pytest.mark.parametrize(
    "words",
    [
        ("callers", "post_refund"),
        ("impact", "post_refund"),
        ("callees", "serve"),
        ("path", "serve", "post_refund"),
    ],
)
def test_a_site_has_its_line(bank, words):
    assert "| 4: post_refund(book, 12)" in printed(*words, bank.root)
    [site] = data(*words, bank.root)["steps"][0]["relation"]["sites"]
    assert site == {"file": "desk.py", "line": 4, "text": "post_refund(book, 12)"}


def test_a_broken_site_has_the_line_of_the_compared_revision(root):
    commit(root, {name: FILES[name] for name in ("ledger.py", "desk.py")})
    commit(root, {"ledger.py": "def other(): ...\n"})
    head = git(root, "rev-parse", "HEAD").strip()
    commit(root, {"desk.py": "\n" * 3 + "later = 1\n"})
    assert "| 4: post_refund(book, 12)" in printed("blast", "--head", head, root)


def test_a_broken_site_that_is_also_a_dependant_has_its_line_once(root):
    commit(root, {name: FILES[name] for name in ("ledger.py", "desk.py")})
    text = printed("blast", write(root, {"ledger.py": "def post_refund(book): ...\n"}))
    assert text.count("serve  desk.py:4") == 2
    assert text.count("| 4: post_refund(book, 12)") == 1


def test_names_outlast_their_lines_and_a_reply_does_not_grow(root):
    calls = "".join(f"def user_{n}():\n    hub({'0, ' * 40})\n" for n in range(200))
    text = printed("callers", "hub", write(root, {"a.py": f"def hub(*_): ...\n{calls}"}))
    assert len(text.encode()) <= 8_001
    assert "user_199" in text
    assert 0 < text.count("| ") < 200


def test_a_route_is_said_once(root):
    urls = "from django.urls import path\nfrom views import home\nurlpatterns = [path('a', home)]\n"
    write(root, {"views.py": "def home(request): ...\n", "urls.py": urls})
    text = printed("callers", "home", root)
    assert "(handles)" in text
    assert "as a value" not in text


@pytest.mark.parametrize(
    "words",
    [
        ("ask", "serve the book"),
        ("ask", "serve"),
        ("callers", "post_refund"),
        ("read", "serve"),
        ("pack", "serve the book"),
        ("grep", "post_refund"),
    ],
)
@pytest.mark.parametrize("form", [(), ("--json",)])
def test_no_code_keeps_to_names_and_spans(bank, words, form):
    assert "book, 12" in printed(*words, *form, bank.root)
    text = printed(*words, *form, "--no-code", bank.root)
    assert "book, 12" not in text
    assert "desk.py" in text


def test_read_takes_several_handles_and_then_a_folder(bank, monkeypatch):
    text = printed("read", "serve", "login", "ledger.py:2-3", bank.root)
    assert text.count("## ") == 3
    monkeypatch.chdir(bank.root)
    assert printed("read", "serve", "login", "ledger.py:2-3") == text


def test_read_folds_a_long_function_but_never_a_range(bank):
    text = printed("read", "nightly", "--about", "the overdraft", bank.root)
    assert "1\tdef nightly(items):\n…\n148\t" in text
    assert "step_100" not in text
    assert "step_100" in printed("read", "batch.py:1-201", "--about", "overdraft", bank.root)
    assert "step_100" in printed("read", "nightly", "--about", "explain nightly", bank.root)


def test_the_selector_takes_the_most_worth_and_leaves_no_stray_line():
    lines = {1: "a", 2: "b" * 90, 3: "c"}
    first, second = select([Candidate(lines, in_order(lines)), Candidate(lines, {3: 9.0})], 40)
    assert (numbers_in(first), numbers_in(second)) == ([1], [3])


def test_hits_are_given_though_an_unrefreshed_file_is_gone(shop):
    codeweft.open(shop).build()
    (shop / "shop/prices.py").unlink()
    reply = codeweft.open(shop, refresh=False).lookup("sales tax")
    assert reply.result.hits[0].name == "add_tax"
    assert "no code is shown" in reply.audit.notes[0]


def test_a_commit_subject_leads_to_the_file_that_it_changed(root):
    commit(root, dict.fromkeys(("a.py", "b.py"), "def send(): ...\n"))
    for name, subject in (("b.py", "Send invoices twice"), ("a.py", "Tidy")):
        write(root, {name: "def send(): pass\n"})
        git(root, "commit", "-am", subject)
    assert codeweft.open(root).lookup("send the invoices").result.hits[0].file == "b.py"


def test_a_reply_is_shorter_if_the_guessed_names_exist(tmp_path):
    body = "".join(f"    total += parcel.weight * {n}  # weigh the parcel\n" for n in range(30))
    files = {f"{n}.py": f"def weigh_{n}(parcel, total):\n{body}" for n in "abcdefghij"}
    repository = codeweft.open(write(tmp_path, files))
    wrong, right = (
        repository.lookup("weigh a parcel", reinterpretations=names)
        for names in (["scale", "tare"], ["weigh_a", "weigh_b"])
    )
    assert (wrong.next.action, right.next.action) == ("clarify", "answer")
    assert len(as_text(right)) < 4_600 < len(as_text(wrong))
    assert "## weigh_a" in as_text(right)
    assert "\nweigh_j  j.py:1-31" in as_text(right)


@pytest.mark.parametrize(
    ("more", "is_whole"),
    [
        ({}, True),
        ({"tests/test_a.py": "def test_it(mock):\n    mock('post_refund')\n"}, True),
        ({"other.py": "def f(x):\n    x.post_refund()\n"}, False),
        ({"jobs.yaml": "run: post_refund\n"}, False),
    ],
)
def test_a_hit_says_that_it_has_no_other_user_only_if_nothing_else_names_it(root, more, is_whole):
    write(root, {name: FILES[name] for name in ("ledger.py", "desk.py")} | more)
    text = as_text(codeweft.open(root).lookup("a refund gives money back"))
    assert ("no other user outside tests" in text) == is_whole


def test_each_guessed_function_comes_with_its_callers(bank):
    result = bank.lookup("a charge", reinterpretations=["post_charge", "post_refund"]).result
    [near] = result.other_neighbors
    assert (near.of, near.callers[0].symbol.name) == ("ledger.py#post_refund", "serve")


def test_a_short_function_has_no_gap_and_no_long_comment(root):
    comment = "".join(f"// swagger: response {n}\n" for n in range(9))
    body = "func Reset(n int) {\n\tif n > 0 {\n\t\tclear(quota)\n\t}\n}\n"
    write(root, {"a.go": f"package a\n\n{comment}{body}"})
    [code] = codeweft.open(root).lookup("clear the quota").result.hits[0].code
    assert code.text == body.strip()


def test_the_words_that_ask_what_to_change_are_not_searched_for(root):
    write(root, {"a.py": "def refund(): ...\ndef change_functions(): ...\n"})
    hits = codeweft.open(root).lookup("A refund fails. Which functions must change?").result.hits
    assert [hit.name for hit in hits] == ["refund"]


def test_a_short_class_that_fits_best_is_shown_with_its_methods(root):
    code = "class WebhookValidator:\n    def run(self):\n        return 41\n"
    result = codeweft.open(write(root, {"hooks.py": code})).lookup("the webhook validator").result
    assert result.hits[0].name == "WebhookValidator"
    assert "return 41" in "".join(each.text for each in result.hits[0].code)

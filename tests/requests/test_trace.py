import pytest

import codeweft
from codeweft.render.reply import as_text
from support import write


def tree(reply):
    """Each step as the labels that lead to it."""
    paths = []
    for step in reply.result.steps:
        before = "" if step.parent is None else f"{paths[step.parent]} > "
        paths.append(before + step.relation.symbol.label)
    return paths


def test_callees_go_through_dispatch_at_no_cost_in_depth(post):
    reply = post.trace("Office.send_parcel", max_depth=1)
    assert tree(reply) == [
        "Carrier.deliver",
        "Carrier.deliver > Van.deliver",
        "Carrier.deliver > Bike.deliver",
    ]
    assert reply.result.open_calls == ["stamp"]
    assert reply.audit.edges == {"static": 3}
    assert [cut.remedy for cut in reply.audit.cut] == ["raise maxDepth"]


def test_a_call_through_super_is_not_dispatched(post):
    assert tree(post.trace("Van.deliver")) == [
        "Carrier.deliver",
        "Van.drive",
        "Carrier.deliver > Carrier.log",
    ]
    assert tree(post.trace("Bike.deliver", direction="reverse", max_depth=1)) == [
        "Carrier.deliver",
        "Carrier.deliver > Office.send_parcel",
    ]


def test_callers_cite_their_sites_and_keep_tests_and_possible_sites_apart(post):
    reply = post.trace("send_parcel", direction="reverse")
    result = reply.result
    assert tree(reply) == ["Office.accept", "Office.accept > main"]
    assert [(s.file, s.line) for s in result.steps[0].relation.sites] == [
        ("src/post/office.py", 14)
    ]
    assert [test.symbol.label for test in result.tests] == ["test_accept"]
    assert [(p.file, p.line, p.within) for p in result.possible] == [
        ("src/post/main.py", 8, "parcels")
    ]
    assert reply.audit.unresolved == 1


def test_no_caller_is_not_claimed_as_a_fact(post):
    reply = post.trace("Office.close", direction="reverse")
    assert (reply.result.steps, reply.next.action) == ([], "outside")


def test_a_guess_is_marked(post):
    reply = post.trace("parcels", max_depth=1)
    assert [(s.relation.symbol.name, s.relation.basis) for s in reply.result.steps] == [
        ("send_parcel", "guess")
    ]
    assert reply.audit.edges == {"guess": 1}


def test_impact_of_a_class_takes_in_its_members_and_types(post):
    assert {"Van", "Bike", "Office.__init__", "Office.send_parcel"} <= set(
        tree(post.trace("Carrier", direction="impact"))
    )
    assert set(tree(post.trace("Carrier", direction="reverse", focus="types", max_depth=1))) == {
        "Van",
        "Bike",
        "Office.__init__",
    }


def test_external_callees_are_shown_when_asked_for(post):
    assert "json.dumps" not in tree(post.trace("accept"))
    assert "json.dumps" in tree(post.trace("accept", include_external=True))
    assert tree(post.trace("json.dumps", direction="reverse", max_depth=1)) == ["Office.accept"]


def test_a_path(post):
    reply = post.trace("main.py#main", "Van.drive")
    assert (
        tree(reply)[-1]
        == "Office.accept > Office.send_parcel > Carrier.deliver > Van.deliver > Van.drive"
    )


def test_no_path_suggests_the_other_end(post):
    reply = post.trace("tidy", "Van.drive")
    assert (reply.result.steps, reply.next.action) == ([], "inspect")
    assert reply.next.request["from"] == "src/post/carriers.py#Van.drive"


def test_what_max_nodes_leaves_out_is_counted(post):
    whole, cut = post.trace("accept"), post.trace("accept", max_nodes=2)
    assert len(cut.result.steps) == 2
    assert cut.audit.cut[0].count == len(whole.result.steps) - 2


def test_a_second_way_to_a_symbol_and_recursion_are_shown_once_more(root):
    text = "def a():\n    b(); c()\ndef b():\n    c()\ndef c():\n    a()\n"
    reply = codeweft.open(write(root, {"m.py": text})).trace("a", max_depth=9)
    assert tree(reply) == ["b", "c", "b > c", "c > a"]
    assert [step.repeat for step in reply.result.steps] == [False, False, True, True]


def test_a_method_may_be_reached_through_an_interface_that_it_does_not_name(root):
    text = (
        "interface S { speak(): void }\nclass Cat { speak() {} }\nfunction f(s: S) { s.speak(); }\n"
    )
    reply = codeweft.open(write(root, {"a.ts": text})).trace("Cat.speak", direction="reverse")
    assert [(site.line, site.reason) for site in reply.result.possible] == [
        (3, "through an interface")
    ]


def test_a_namesake_in_another_language_is_not_a_possible_caller(root):
    files = {"a.py": "class A:\n    def go(self): ...\n", "b.js": "function f(x) { x.go(); }\n"}
    assert (
        codeweft.open(write(root, files)).trace("A.go", direction="reverse").result.possible == []
    )


def test_a_call_through_an_outside_base_may_reach_an_override(root):
    text = """\
import logging

class Loud(logging.Handler):
    def emit(self):
        super().emit()

class Radio:
    def emit(self): ...

def log(handler: logging.Handler):
    handler.emit()
"""
    repository = codeweft.open(write(root, {"a.py": text}))
    assert [p.line for p in repository.trace("Loud.emit", direction="reverse").result.possible] == [
        11
    ]
    assert repository.trace("Radio.emit", direction="reverse").result.possible == []


def test_a_call_through_an_outside_interface_may_reach_a_method_that_fits(root):
    text = """\
package a

import "io"

type Sink struct{}

func (Sink) Write(p []byte) (int, error) { return 0, nil }

func send(w io.Writer) { w.Write(nil) }
"""
    reply = codeweft.open(write(root, {"a.go": text})).trace("Sink.Write", direction="reverse")
    assert [site.within for site in reply.result.possible] == ["send"]


def test_a_private_method_is_not_reached_through_an_outside_trait(root):
    text = """\
use std::io::Write;
struct Sink;
impl Sink { fn status(&self) {} }
impl Write for Sink { fn flush(&mut self) {} }
fn run(out: &mut dyn Write, job: std::process::Command) { out.flush(); job.status(); }
"""
    repository = codeweft.open(write(root, {"lib.rs": text}))
    assert repository.trace("Sink.status", direction="reverse").result.possible == []
    assert repository.trace("Sink.flush", direction="reverse").result.possible


def test_a_path_asked_the_wrong_way_round_offers_the_right_one(post):
    request = post.trace("tidy", "Office.accept").next.request
    assert tree(post.trace(request["from"], request["to"]))[-1] == "Office.make_label > tidy"


def test_a_focus_that_hides_every_use_says_so(post):
    reply = post.trace("tidy", direction="reverse", focus="types")
    assert (reply.result.steps, reply.next.request["focus"]) == ([], "all")


def test_a_method_that_the_language_calls_has_no_complete_list_of_callers(root):
    text = "class Lock:\n    def __enter__(self): ...\n\nLock().__enter__()\nwith Lock(): ...\n"
    reply = codeweft.open(write(root, {"a.py": text})).trace("__enter__", direction="reverse")
    assert (tree(reply), reply.next.action) == (["a.py"], "outside")


def test_callers_in_the_sources_come_before_those_in_examples(root):
    user = "from core import work\ndef {}(): work()\n"
    files = {"examples/a.py": user.format("show"), "z.py": user.format("use")}
    repository = codeweft.open(write(root, files | {"core.py": "def work(): ...\n"}))
    assert tree(repository.trace("work", direction="reverse")) == ["use", "show"]


def test_a_component_that_is_rendered_without_an_import_has_possible_users(root):
    files = {
        "ui/Badge.vue": "<template><b/></template>",
        "Page.vue": "<template><Badge/></template>",
    }
    result = codeweft.open(write(root, files)).trace("ui/Badge.vue", direction="reverse").result
    assert [each.file for each in result.possible] == ["Page.vue"]


def test_the_possible_sites_of_one_function_share_a_line(root):
    code = "class A:\n    def f(self): ...\ndef g(x):\n    x.f()\n    x.f()\n"
    reply = codeweft.open(write(root, {"a.py": code})).trace("A.f", direction="reverse")
    assert "g  a.py:4,5" in as_text(reply)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("job.rb", 'def on_save; end\ndef fire(event) = send("on_#{event}")\nX = "on_load"'),
        ("job.py", 'def on_save(): ...\ndef fire(event): globals()["on_" + event]()\nX = "on_"'),
        ("job.c", "void on_save(void) {}\n#define FIRE(event) on_##event()\nint on_;"),
    ],
)
def test_a_line_that_may_build_the_name_of_an_uncalled_function_is_possible(root, path, code):
    result = codeweft.open(write(root, {path: code})).trace("on_save", direction="reverse").result
    assert [site.line for site in result.possible] == [2]


def test_a_place_can_be_given_as_a_tour_shortens_it(shop):
    assert codeweft.open(shop).trace("…/cart.py:6").result.symbol.name == "total"


def _callers_of_hub(root, count, more=()):
    calls = "".join(f"def use_{n}():\n    run_hub()\n" for n in range(count))
    files = {"a.py": f"def run_hub(): ...\n{calls}def top():\n    use_0()\n", **dict(more)}
    return codeweft.open(write(root, files)).trace("run_hub", direction="reverse")


@pytest.mark.parametrize(("count", "has_second_level"), [(2, True), (9, False)])
def test_many_callers_are_given_without_their_own(root, count, has_second_level):
    reply = _callers_of_hub(root, count)
    assert ("use_0 > top" in tree(reply)) == has_second_level
    assert reply.next.reason == (
        f"{count} direct callers outside tests; a search for the name would find no more"
    )


def test_mocks_in_tests_leave_the_list_whole_and_are_given_by_file(root):
    tests = "".join(f"def test_{n}(mock):\n    mock('run_hub')\n" for n in range(4))
    reply = _callers_of_hub(root, 1, {"tests/test_a.py": tests})
    assert "unproven" not in reply.next.reason
    assert as_text(reply).endswith("possibly (in tests):\n  tests/test_a.py:2,4,6,8")


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        ("def f(x):\n    x.run_hub()\n", "and the possible sites, which are unproven"),
        ("import a, lib\nlib.later(a.run_hub)\n", "passed as a value"),
    ],
)
def test_a_list_of_callers_is_not_called_whole_if_it_may_not_be(root, use, reason):
    assert reason in _callers_of_hub(root, 1, {"b.py": use}).next.reason


def test_the_one_implementation_of_several_interfaces_stands_for_them(root):
    user = "type {0} interface{{ Load() }}\nfunc use{0}(s {0}) {{ s.Load() }}\n"
    code = "package a\ntype Db struct{}\nfunc (Db) Load() {}\n" + "".join(map(user.format, "AB"))
    reply = codeweft.open(write(root, {"a.go": code})).trace("Load", direction="reverse")
    assert {"A.Load > useA", "B.Load > useB"} <= set(tree(reply))


def test_a_long_path_is_given_once(root):
    path = "services/billing/invoices/totals.py"
    write(root, {path: "def total(): ...\ndef bill():\n    total()\n"})
    text = as_text(codeweft.open(root).trace("total", direction="reverse"))
    assert (text.count(path), "bill  totals.py:3" in text) == (1, True)

import pytest

import codeweft
from codeweft.render.reply import as_text
from support import commit, git, write

ACCEPT = "src/post/office.py#Office.accept"


@pytest.mark.parametrize(
    ("handle", "found"),
    [
        (ACCEPT, ACCEPT),
        ("accept", ACCEPT),
        ("Office.accept", ACCEPT),
        ("Office::accept", ACCEPT),
        ("Office#accept", ACCEPT),
        ("`Office.accept(parcel)`", ACCEPT),
        ("(*Office).accept", ACCEPT),
        ("office.ACCEPT", ACCEPT),
        ("post.office.Office.accept", ACCEPT),
        ("office.py:11", ACCEPT),
        ("src/post/office.py:14:9", ACCEPT),
        ("src/post/office.py::Office::accept", ACCEPT),
        ('File "src/post/office.py", line 14, in accept', ACCEPT),
        ("at post.office.Office.accept(office.py:999)", ACCEPT),
        ("at <anonymous> (src/post/office.py:14:9)", ACCEPT),
        ("office.py:9", "src/post/office.py#Office.__init__"),
        ("office.py:1", "src/post/office.py"),
        ("post.Office", "src/post/office.py#Office"),
        ("Van.log", "src/post/carriers.py#Carrier.log"),
        ("./src\\post\\text.py", "src/post/text.py"),
        ("post.text", "src/post/text.py"),
        ("src/post/", "src/post/"),
        ("post", "src/post/"),
        (".", "./"),
        ("json.dumps", "external:json.dumps"),
    ],
)
def test_what_an_agent_would_type(post, handle, found):
    assert [item.symbol.id for item in post.details(handle).result.items] == [found]


def test_a_dotted_module_comes_before_symbols_of_its_name(root):
    files = {"web/app.py": "", "web/views.py": "app = None\n"}
    [item] = codeweft.open(write(root, files)).details("web.app").result.items
    assert item.symbol.id == "web/app.py"


def test_an_absolute_path(post):
    [item] = post.details(f"{post.root / 'src/post/office.py'}:11").result.items
    assert item.symbol.id == ACCEPT


def test_an_ambiguous_handle_gives_ranked_candidates(post):
    reply = post.trace("deliver")
    [unmatched] = reply.result.unmatched
    assert (reply.next.action, unmatched.ambiguous, reply.result.steps) == ("clarify", True, [])
    labels = [symbol.label for symbol in unmatched.candidates]
    assert labels[0] == "Carrier.deliver"
    assert set(labels[1:]) == {"Van.deliver", "Bike.deliver"}


def test_a_namesake_in_the_tests_is_passed_over_and_mentioned(post):
    reply = post.details("main")
    assert reply.result.items[0].symbol.id == "src/post/main.py#main"
    assert any("tests/test_office.py#main" in note for note in reply.audit.notes)


@pytest.mark.parametrize(
    ("handle", "near"), [("Office.acept", ACCEPT), ("src/post/ofice.py", "src/post/office.py")]
)
def test_an_unknown_handle_gives_near_misses(post, handle, near):
    [unmatched] = post.details(handle).result.unmatched
    assert not unmatched.ambiguous
    assert near in [symbol.id for symbol in unmatched.candidates]


@pytest.mark.parametrize("handle", ["zzzz", "office.py:9999", "%", "'; --", "a." * 5000, "\0"])
def test_a_handle_that_is_nothing_says_so(post, handle):
    reply = post.details(handle + "q")
    assert reply.result.items == []
    assert reply.next.action in ("inspect", "clarify")


def test_a_skipped_file_says_why(root):
    reply = codeweft.open(write(root, {"a.py": "", "b.min.js": "x"})).details("b.min.js")
    assert (reply.next.action, "minified" in reply.next.reason) == ("outside", True)


def test_a_file_in_another_language_is_not_a_near_miss(root):
    reply = codeweft.open(write(root, {"a.py": "readme = 1", "readme.ini": ""})).details(
        "readme.ini"
    )
    assert (reply.next.action, reply.result.unmatched[0].candidates) == ("outside", [])


def test_a_test_titled_like_a_symbol_does_not_take_its_place(root):
    files = {"kinds.js": "export function text() {}", "a.test.js": 'it("k.text", () => {});'}
    [item] = codeweft.open(write(root, files)).details("k.text").result.items
    assert item.symbol.id == "kinds.js#text"


def test_a_member_is_not_named_by_an_outer_owner_alone(root):
    files = {"a.py": "class App:\n    class Options:\n        def get(self): ...\n"}
    reply = codeweft.open(write(root, files)).details("App.get")
    assert [each.label for each in reply.result.unmatched[0].candidates] == ["App.Options.get"]


def test_every_label_in_a_reply_is_a_handle(root):
    text = "if a:\n    def f(): ...\nelse:\n    def f(): ...\n"
    [item] = codeweft.open(write(root, {"my #1 (new).py": text})).details("f~2").result.items
    assert (item.symbol.id, item.symbol.line) == ("my #1 (new).py#f~2", 4)
    assert codeweft.open(root).details(item.symbol.id).result.items == [item]


@pytest.mark.parametrize(
    ("handle", "found"),
    [
        ("web.Serve", "start.go#Serve"),
        ("example.com/web-kit.Serve", "start.go#Serve"),
        ("example.com/web-kit/files.Serve", "files/disk.go#Serve"),
        ("example.com/web-kit/files", "files/"),
    ],
)
def test_a_package_by_the_name_that_it_gives_itself(root, handle, found):
    files = {
        "go.mod": "module example.com/web-kit\n",
        "start.go": "package web\n\nfunc Serve() {}\n",
        "files/disk.go": "package files\n\nfunc Serve() {}\n",
    }
    [item] = codeweft.open(write(root, files)).details(handle).result.items
    assert item.symbol.id == found


def test_a_test_method_is_told_from_its_namesakes_by_its_class(root):
    text = "class TestA:\n    def test_x(self): ...\nclass TestB:\n    def test_x(self): ...\n"
    items = codeweft.open(write(root, {"test_a.py": text})).details("TestB.test_x").result.items
    assert [item.symbol.label for item in items] == ["TestB.test_x"]


def test_a_path_outside_the_root_says_so(post):
    step = post.details("../other/a.py").next
    assert (step.action, "outside the root" in step.reason) == ("outside", True)


JAVA = """\
package org.acme;

class Labels {
    Labels() { pad("a", 1); }
    Labels(Labels other) {}
    void pad(String text) {}
    void pad(String text, int width) {}
    void short_() { pad("a"); }
}
"""


@pytest.mark.parametrize(
    ("handle", "labels"),
    [
        ("Labels", ["Labels"]),
        ("org::acme::Labels", ["Labels"]),
        ("Labels.Labels", ["Labels.Labels()", "Labels.Labels(Labels)"]),
        ("org.acme.Labels.pad", ["Labels.pad(String)", "Labels.pad(String,int)"]),
        ("pad(String, int)", ["Labels.pad(String,int)"]),
        ("Labels.java#Labels.pad(String)", ["Labels.pad(String)"]),
    ],
)
def test_a_handle_without_types_means_every_overload(root, handle, labels):
    items = codeweft.open(write(root, {"Labels.java": JAVA})).details(handle).result.items
    assert [item.symbol.label for item in items] == labels


def test_a_trace_takes_overloads_together(root):
    reply = codeweft.open(write(root, {"Labels.java": JAVA})).trace("pad", direction="reverse")
    assert [step.relation.symbol.name for step in reply.result.steps] == ["Labels", "short_"]


def test_a_heading_is_the_last_thing_that_a_handle_means(root):
    files = {"a.md": "# Till\n\n## web\n\n## Opening hours\n", "web/b.py": "def Till(): ...\n"}
    reply = codeweft.open(write(root, files)).details(["Till", "web", "Opening hours"])
    assert [item.symbol.kind for item in reply.result.items] == ["function", "package", "section"]
    assert reply.audit.notes == []


def test_an_overload_is_shown_once_and_named_as_it_is_shown(root):
    labels = "class Labels { void pad(int width) {} void pad(String text, int width) {} }"
    repository = codeweft.open(write(root, {"Labels.java": labels}))
    reply = repository.details("Labels.pad(String text, int width)")
    assert [item.symbol.label for item in reply.result.items] == ["Labels.pad(String,int)"]
    assert "Labels.pad(String text, int width): void" in as_text(reply)


def test_a_prototype_stands_for_the_definition_of_each_platform(root):
    body = '#include "pipe.h"\nvoid start(void) {}\n'
    files = {"pipe.h": "void start(void);\n", "posix.c": body, "windows.c": body}
    assert codeweft.open(write(root, files)).trace("start").result.symbol.id == "pipe.h#start"


@pytest.mark.parametrize(
    ("handle", "lines"), [("Node.isBlank", [1]), ("List.second", [2]), ("Text.second", [])]
)
def test_an_extension_is_named_by_the_type_that_it_extends(root, handle, lines):
    text = "val Node?.isBlank: Boolean get() = true\nfun <T> List<T>.second(): T = this[1]\n"
    items = codeweft.open(write(root, {"a.kt": text})).details(handle).result.items
    assert [item.symbol.line for item in items] == lines


def test_a_file_in_a_skipped_folder_is_not_called_unknown(root):
    commit(root, {"here/a.py": "", "away/b.py": ""})
    git(root, "sparse-checkout", "set", "here")
    reply = codeweft.open(root).details("away/b.py")
    assert reply.result.unmatched[0].not_indexed.startswith("it was skipped")

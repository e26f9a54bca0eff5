import pytest

import codeweft
from codeweft.render.reply import as_text
from support import write


def labels(items):
    return [getattr(item, "symbol", item).label for item in items]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("send_parcel", "Office.send_parcel"),
        ("sendParcel", "Office.send_parcel"),
        ("Bike.deliver", "Bike.deliver"),
        ("where are stray spaces stripped?", "tidy"),
        (
            'Labels are wrong\n\nOffice.make_label returns None for "x" (NEAR OR *)',
            "Office.make_label",
        ),
    ],
)
def test_lookup(post, query, first):
    assert labels(post.lookup(query).result.hits)[0] == first


def test_lookup_demotes_tests_and_keeps_to_a_folder(post):
    assert post.lookup("main").result.hits[0].file == "src/post/main.py"
    assert {hit.file for hit in post.lookup("main", in_="tests").result.hits} == {
        "tests/test_office.py"
    }
    assert post.lookup("main", in_="nowhere").next.action == "clarify"


def test_a_lookup_with_no_hit_leads_outside(post):
    reply = post.lookup("zebra")
    assert (reply.result.hits, reply.next.action) == ([], "outside")


def test_entrypoints(post):
    entries = post.entrypoints(neighbors=True).result.entries
    assert [(entry.symbol.label, entry.why) for entry in entries[:3]] == [
        ("src/post/main.py", "script"),
        ("GET /parcels", "route"),
        ("Office", "public API"),
    ]
    assert labels(entries[0].calls) == ["main"]
    assert post.entrypoints("parcels request").result.entries[0].symbol.label == "GET /parcels"
    assert labels(post.entrypoints().result.entries[1].calls) == ["parcels"]


def test_details_of_a_class(post):
    [item] = post.details("Carrier").result.items
    assert item.symbol.doc == "Takes parcels to their address."
    assert labels(item.members) == ["Carrier.speed", "Carrier.deliver", "Carrier.log"]
    assert labels(item.implementers) == ["Van", "Bike"]
    assert labels(item.used_by)[0] == "Office.__init__"


def test_details_count_what_their_limits_cut(post):
    reply = post.details("Carrier", member_limit=2, neighbors=False)
    assert labels(reply.result.items[0].members) == ["Carrier.deliver", "Carrier.log"]
    assert [(cut.what, cut.count) for cut in reply.audit.cut] == [("members", 1)]


def test_details_of_a_file_and_a_folder(post):
    file, folder = post.details(["office.py", "src"]).result.items
    assert labels(file.members)[:3] == ["Office", "Office.__init__", "Office.carrier"]
    assert set(labels(file.uses)) == {"src/post/carriers.py", "src/post/text.py"}
    assert set(labels(file.used_by)) == {
        "src/post/__init__.py",
        "src/post/main.py",
        "tests/test_office.py",
    }
    assert (labels(folder.members), labels(folder.used_by)) == (
        ["src/post/"],
        ["tests/test_office.py"],
    )


def test_a_type_has_the_methods_that_other_files_declare(root):
    files = {"a.go": "package a\ntype Arm struct{}\n", "b.go": "package a\nfunc (Arm) Lift() {}\n"}
    [item] = codeweft.open(write(root, files)).details("Arm").result.items
    assert [member.id for member in item.members] == ["b.go#Arm.Lift"]


def test_overview(post):
    result = post.overview().result
    layer = {part.path.removeprefix("src/post/"): part.layer for part in result.layers}
    assert layer["main.py"] > layer["office.py"] > layer["text.py"] == 0
    assert {part.path: part.names for part in result.layers}["src/post/text.py"] == ["tidy"]
    assert result.files == {"source": 5, "test": 1}
    assert labels(result.public_api)[0] == "Office"
    assert "tidy" in labels(result.hotspots)
    assert post.overview("layers").result.hotspots == []


def test_the_audit_owns_up_to_what_was_not_checked(root):
    files = {"a.py": "def f(): ...\ndef broken(:\n", "b.py": b"\0\1\2" * 50}
    audit = codeweft.open(write(root, files)).details("f").audit
    assert audit.index == "current"
    assert not any("skipped" in note for note in audit.notes)
    assert "1 skipped (b.py)" in codeweft.open(root).details("unheard_of").audit.notes
    assert any("syntax errors" in note and "a.py" in note for note in audit.notes)
    assert codeweft.open(root, refresh=False).details("f").audit.index == "unchecked"


@pytest.mark.parametrize("place", ["src/post/carriers.py", "carriers.py", "post"])
def test_lookup_takes_the_end_of_a_path(post, place):
    assert post.lookup("drive", in_=place).result.hits[0].label == "Van.drive"


def test_a_question_about_something_else_is_sent_outside(post):
    question = "Is the parcel refunded in bitcoin?"
    for reply in (post.lookup(question), post.tour(question)):
        assert reply.next.action == "outside"
        assert "no indexed file has: refunded bitcoin" in reply.audit.notes


def test_internal_folders_are_no_public_api_unless_passed_on(root):
    files = {
        "internal/a.js": "export function shown() {}\nexport function hidden() {}",
        "index.js": 'export { shown } from "./internal/a.js";',
    }
    api = codeweft.open(write(root, files)).overview("publicApi").result.public_api
    assert [symbol.name for symbol in api] == ["shown"]


def test_a_function_that_asks_about_main_makes_no_script(root):
    files = {"a.py": 'def _f(name):\n    if name == "__main__": ...\n'}
    assert codeweft.open(write(root, files)).entrypoints().result.entries == []


def test_a_command_is_listed_with_what_it_runs(root):
    files = {
        "pyproject.toml": '[project]\nname = "a"\nscripts = {brew = "a:start"}\n',
        "a.py": "def start(): ...\n",
    }
    [entry] = codeweft.open(write(root, files)).entrypoints().result.entries
    assert (entry.symbol.label, entry.why, labels(entry.calls)) == ("$ brew", "command", ["start"])


def test_the_commands_of_examples_come_last(root):
    files = {
        "examples/pyproject.toml": '[project]\nname = "a"\nscripts = {brew = "a:start"}\n',
        "examples/a.py": "def start(): ...\n",
        "tool.py": "if __name__ == '__main__':\n    pass\n",
    }
    entries = codeweft.open(write(root, files)).entrypoints().result.entries
    assert [entry.symbol.label for entry in entries] == ["tool.py", "$ brew"]


def test_a_file_is_outlined_as_a_tree(post):
    text = as_text(post.details("carriers.py", neighbors=False))
    assert "\n  class Van(Carrier)  :12-17\n    deliver(self, parcel)  :13-15\n" in text


def test_a_folder_is_outlined_by_the_chief_symbols_of_its_files(post):
    text = as_text(post.details("src/post/", neighbors=False))
    assert "\n  carriers.py  Carrier:1, Van:12, Bike:20\n" in text


def test_a_header_has_what_other_files_define_for_it(root):
    files = {
        "include/arm.h": "class Arm { public: void lift(); };\nint count();\n",
        "arm.cc": '#include "include/arm.h"\nvoid Arm::lift() {}\nint count() { return 2; }\n',
    }
    [item] = codeweft.open(write(root, files)).details("arm.h").result.items
    assert labels(item.members) == ["Arm", "Arm.lift", "count"]

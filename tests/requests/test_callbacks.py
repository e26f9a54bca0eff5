"""Walks keep each hook's callbacks apart, and replies say where a function escapes."""

import pytest

import codeweft
from support import write

HOOKS = """\
import threading

class Hook:
    def __init__(self):
        self.listeners = []

    def add(self, listener):
        self.listeners.append(listener)

    def fire(self):
        for listener in self.listeners:
            listener()

on_save, on_delete = Hook(), Hook()

def index(): ...
def unindex(): ...
def tick(): ...

def setup():
    on_save.add(index)
    on_delete.add(unindex)

def later():
    threading.Timer(1, tick)

def save():
    on_save.fire()

def delete():
    on_delete.fire()

def move():
    save()
    delete()
"""


@pytest.fixture
def repository(root):
    return codeweft.open(write(root, {"hooks.py": HOOKS}))


def names(reply):
    return [step.relation.symbol.name for step in reply.result.steps]


def test_a_hook_triggers_only_its_own_listeners(repository):
    assert names(repository.trace("save")) == ["fire", "index"]
    assert sorted(names(repository.trace("fire"))) == ["index", "unindex"]
    assert names(repository.trace("save", to="unindex")) == []


def test_a_path_goes_through_the_caller_that_leads_to_its_end(repository):
    assert names(repository.trace("move", to="index")) == ["save", "fire", "index"]
    assert names(repository.trace("move", to="unindex")) == ["delete", "fire", "unindex"]


def test_a_listener_affects_only_the_callers_that_trigger_it(repository):
    affected = names(repository.trace("unindex", direction="impact"))
    assert "delete" in affected
    assert "save" not in affected


def test_a_reply_warns_only_of_a_function_that_escapes(repository):
    [note] = repository.trace("tick", direction="reverse").audit.notes
    assert "hooks.py:25" in note
    assert repository.trace("index", direction="reverse").audit.notes == []


def test_functions_that_share_a_decorator_do_not_affect_each_other(root):
    views = """\
def checked(view):
    def wrapper():
        return view()
    return wrapper

@checked
def home(): ...

@checked
def about(): ...
"""
    repository = codeweft.open(write(root, {"views.py": views}))
    assert names(repository.trace("home", direction="impact")) == ["wrapper"]
    assert names(repository.trace("home", max_depth=4)) == ["checked", "wrapper"]


def test_a_call_that_a_value_proves_is_not_also_possible(root):
    code = "class Disk:\n    def save(self): ...\ndef close(x):\n    x.save()\nclose(Disk())\n"
    reply = codeweft.open(write(root, {"disk.py": code})).trace("save", direction="reverse")
    assert names(reply)[0] == "close"
    assert reply.result.possible == []


def test_a_component_triggers_only_the_prop_of_the_page_that_renders_it(root):
    pages = """\
function Form({ onSave }) {
  const submit = () => onSave();
  return <form onSubmit={submit} />;
}
function addUser() {}
function addTeam() {}
function Users() { return <Form onSave={addUser} />; }
function Teams() { return <Form onSave={addTeam} />; }
function App() { return [<Users />, <Teams />]; }
"""
    repository = codeweft.open(write(root, {"pages.jsx": pages}))
    assert "addTeam" not in names(repository.trace("Users", max_depth=4))
    assert "Teams" not in names(repository.trace("addUser", direction="impact"))
    steps = repository.trace("App", max_depth=5).result.steps
    triggered = {step.relation.symbol.name for step in steps if step.relation.kind == "triggers"}
    assert triggered == {"addUser", "addTeam"}


def test_a_method_that_only_a_template_names_may_be_looked_up(root):
    files = {"loop.py": "class Loop:\n    def rewind(self): ...\n", "a.html": "{{ loop.rewind() }}"}
    reply = codeweft.open(write(root, files)).trace("rewind", direction="reverse")
    assert any("looked up by its name" in note for note in reply.audit.notes)


def test_a_site_that_too_many_values_reach_gets_no_edge(root):
    code = "def run(job):\n    job()\n"
    code += "".join(f"def job{n}(): ...\nrun(job{n})\n" for n in range(200))
    repository = codeweft.open(write(root, {"jobs.py": code}))
    assert names(repository.trace("run")) == []
    assert "jobs.py:4" in repository.trace("job0", direction="reverse").audit.notes[0]


def test_a_call_of_a_remote_procedure_is_not_also_possible(root):
    server = """\
import { initTRPC } from "@trpc/server";
const { router, procedure } = initTRPC.create();
const owls = router({ feed: procedure.mutation(() => {}) });
const bats = router({ feed: procedure.mutation(() => {}) });
export const app = router({ owls, bats });
"""
    page = "export function go(api, other) {\napi.owls.feed();\napi.bats.feed();\nother.feed();\n}"
    graph = codeweft.open(write(root, {"server.ts": server, "page.ts": page}))
    result = graph.trace("owls.feed", direction="reverse").result
    assert [site.line for step in result.steps for site in step.relation.sites] == [2]
    assert [site.line for site in result.possible] == [4]

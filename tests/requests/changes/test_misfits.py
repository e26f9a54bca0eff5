"""Each case is a project and a replacement. `BROKEN` and `MAYBE` mark what must be found."""

import pytest

import codeweft
from support import commit, write

GO = {"go.mod": "module example.com/a\n"}

CASES = {
    "a new parameter": (
        {
            "a.py": "def send(to, cc=None): ...\n",
            "b.py": """from a import send
send(1)  # BROKEN
send(1, 2)
send(cc=1, to=2)
send(*[1, 2])
send(1)  # type: ignore
""",
        },
        ("cc=None", "cc"),
        "needs the argument cc",
    ),
    "a renamed keyword, and the receiver": (
        {
            "a.py": """class A:
    def put(self, size=0): ...
A().put(size=1)  # BROKEN
A().put(1)
A.put(A(), 1)
"""
        },
        ("self, size", "self, length"),
        "has no parameter size",
    ),
    "a decorator that may change the signature": (
        {"a.py": "from lib import inject\n@inject\ndef f(a): ...\nf(1)\n"},
        ("f(a)", "f(a, db)"),
        None,
    ),
    "an error that was there before": (
        {"a.py": "def f(a): ...\nf(1, 2)\nx = 1\n"},
        ("x = 1", "x = 2"),
        None,
    ),
    "a dataclass": (
        {
            "a.py": """from dataclasses import dataclass
@dataclass
class Job:
    name: str
    tries: int = 0
Job("a")  # BROKEN
Job(name="a", tries=1)
"""
        },
        ("int = 0", "int"),
        "needs the argument tries",
    ),
    "an abstract method": (
        {
            "a.py": """from abc import ABC, abstractmethod
class Base(ABC):
    #@abstractmethod
    def run(self): ...
class Idle(Base): ...
class Busy(Base):
    def run(self): ...
Idle()  # BROKEN
Busy()
"""
        },
        ("#@", "@"),
        "Idle lacks run",
    ),
    "a method that does not exist": (
        {
            "a.py": """import lib
class A: ...
class Proxy:
    def __getattr__(self, name): ...
class Wide(lib.Base): ...
#A().flush_all()  # BROKEN
#Proxy().flush_all()
#Wide().flush_all()
"""
        },
        ("\n#", "\n"),
        "has no method flush_all",
    ),
    "a function that does not exist": (
        {"a.py": "def f():\n    print(1)\n    pass  # BROKEN\n"},
        ("pass", "tidy()"),
        "tidy is not defined",
    ),
    "a function that turns async": (
        {
            "a.js": """function load() {}
load().length; // MAYBE
async function g() { await load(); }
"""
        },
        ("function load", "async function load"),
        None,
    ),
    "JavaScript takes any arguments": (
        {"a.js": "function f(a) {}\nf(1);\n"},
        ("(a)", "(a, b)"),
        None,
    ),
    "a function with a declared type": (
        {
            "a.ts": """type F = (a: number, b: number) => void;
const f: F = (a, b) => {};
f(1, 2);
"""
        },
        ("(a, b) =>", "(a) =>"),
        None,
    ),
    "a required field": (
        {
            "a.ts": "export interface User { id: number; age?: number }\n"
            "export function save(user: User & { x?: 1 }) {}\n"
            "export function patch(user: Partial<User>) {}\n",
            "b.ts": """import { save, patch } from "./a";
save({ id: 1 }); // BROKEN
patch({ id: 1 });
""",
            "c.ts": """import { User } from "./a";
const all: User[] = [
  { id: 1 }, // BROKEN
  { id: 2, age: 3 },
];
const copy: User = { ...all[0] };
const cast = { id: 1 } as User;
""",
        },
        ("age?", "age"),
        "needs the field age",
    ),
    "a prop": (
        {
            "a.tsx": """import { FC } from "react";
type Props = { tone?: string; children: string };
const Badge: FC<Props> = ({ tone }) => <b />;
const a = <Badge>x</Badge>; // BROKEN
const b = <Badge key="1" tone="red">x</Badge>;
const c = (rest: Props) => <Badge {...rest} />;
"""
        },
        ("tone?", "tone"),
        "needs the prop tone",
    ),
    "an interface grows": (
        {
            "a.ts": """interface Job { run(): void; stop?(): void }
class Idle implements Job { run() {} } // BROKEN
class Lazy extends Idle {}
abstract class Half implements Job { abstract run(): void; abstract stop(): void }
class Busy implements Job { run() {} stop = () => {} }
"""
        },
        ("stop?", "stop"),
        "Idle lacks stop",
    ),
    "a trait's abstract method that a library's class may supply": (
        {
            "a.php": """<?php
use Lib\\Outside;
trait Sends { abstract function send(); }
abstract class Open extends Outside { use Sends; }
abstract class Closed { use Sends; }
//class Supplied extends Open {}
//class Idle extends Closed {} // BROKEN
"""
        },
        ("\n//", "\n"),
        "Idle lacks send",
    ),
    "a Rails route's helper": (
        {
            "config/routes.rb": """Rails.application.routes.draw do
  root "a#b"
  get "terms", to: "a#b"
end
""",
            "app/helpers/a.rb": "def home = root_path\ndef leave = redirect_to(root_path)\n",
            "app/views/a/b.html.erb": '<%= link_to "Terms", terms_path %> <!-- BROKEN -->\n',
        },
        ('get "terms"', 'get "rules"'),
        "renamed to GET /rules",
    ),
    "a Ruby keyword that is its own value": (
        {"a.rb": "def send_it(to, late: false); end\nlate = 1\nsend_it(1, late:) # BROKEN\n"},
        ("late: false", "last: false"),
        "has no parameter late",
    ),
    "a C# method that only a library's extension could supply": (
        {
            "a.cs": """interface IRows { void Add(); }
static class More { public static void Twice(this IRows rows) {} }
class User {
    void Run(IRows rows) {
        //rows.Drop(); // MAYBE
        //rows.Twice();
        //rows.GetType();
    }
}
"""
        },
        ("//rows", "rows"),
        "",
    ),
    "a C# initializer after empty parentheses": (
        {
            "a.cs": """class Tag { public required string Name { get; set; } public int Age; }
class Maker {
    //Tag Whole() => new Tag() { Name = "a" };
    //Tag Short() => new() { Name = "a" };
    //Tag Part() => new Tag() { Age = 1 }; // BROKEN
}
"""
        },
        ("//Tag", "Tag"),
        "needs the field Name",
    ),
    "a quoted member, and one that every object has": (
        {
            "a.ts": """interface Style { 'font-size': string; 'line-height'?: string }
declare const style: Style;
//use(style['font-size'], style.hasOwnProperty('a'));
//const made: Style = { 'font-size': '1' };
//use(style['font-name']); // BROKEN
"""
        },
        ("\n//", "\n"),
        "has no member font-name",
    ),
    "Ruby's delayed jobs, forwarded arguments and lambdas": (
        {
            "a.rb": """class Job
  def perform(id); end
  def self.run(...); end
  def self.all(*); end
end
half = ->(size) { size / 2 }
#Job.perform_in(5, 1)
#Job.run(1, late: true)
#Job.all(1, 2)
#half.call(4)
#Job.perform_async(5, 1) # BROKEN
"""
        },
        ("\n#", "\n"),
        "takes 1 argument, not 2",
    ),
    "a PHP trait or interface leaves members to its user": (
        {
            "a.php": """<?php
interface Row {}
class Plain {}
//trait Owned { function owner() { $this->belongsTo(); } }
//function key(Row $row) { $row->getKey(); }
//function lost(Plain $row) { $row->getKey(); } // BROKEN
"""
        },
        ("\n//", "\n"),
        "has no method getKey",
    ),
    "a component's JavaScript may leave out arguments": (
        {"a.vue": "<script setup>\nfunction save(event) {}\n//save()\n</script>\n"},
        ("//", ""),
        "",
    ),
    "Rust's conditional arguments, and a pattern in a macro": (
        {
            "src/lib.rs": """struct Log { time: bool, target: bool }
fn open(path: u8) {}
//fn connect() { open(#[cfg(unix)] 1, #[cfg(not(unix))] 2); }
//fn is_timed(log: Log) -> bool { matches!(log, Log { time: true, .. }) }
"""
        },
        ("//", ""),
        "",
    ),
    "a Rust literal of Self": (
        {
            "src/lib.rs": """struct Log { time: bool, /*target: bool*/ }
impl Log {
    fn new() -> Self { Self { time: true } } // BROKEN
    fn copy(old: Self) -> Self { Self { time: true, ..old } }
}
"""
        },
        ("/*target: bool*/", "target: bool"),
        "needs the field target",
    ),
    "a route's client": (
        {
            "app.py": """from flask import Flask
app = Flask(__name__)
@app.get("/api/orders")
def orders(): ...
@app.get("/api/users")
def users(): ...
""",
            "web.js": """function load() {
  fetch("/api/orders"); // BROKEN
  fetch("/api/users");
}
""",
        },
        ('get("/api/orders")', 'get("/api/sales")'),
        "renamed to GET /api/sales",
    ),
    "a column": (
        {
            "schema.sql": "CREATE TABLE orders (\n  id int,\n  total int\n);\n",
            "a.py": """def f(db):
    db.execute("SELECT total FROM orders")  # BROKEN
    db.execute("SELECT id FROM orders")
    db.execute("SELECT * FROM orders")
""",
        },
        ("total int", "amount int"),
        "renamed to amount",
    ),
    "a setting that is renamed": (
        {
            "compose.yml": "services:\n  web:\n    environment:\n      MAIL_HOST: a\n",
            "a.py": 'import os\nhost = os.environ["MAIL_HOST"]  # BROKEN\n',
        },
        ("MAIL_HOST:", "SMTP_HOST:"),
        "renamed to SMTP_HOST",
    ),
    "a variable that the environment may still have": (
        {
            ".env.example": "PORT=1\nMAIL_HOST=a\n",
            "a.py": 'import os\nhost = os.environ["MAIL_HOST"]  # MAYBE\n',
        },
        ("MAIL_HOST=a\n", ""),
        None,
    ),
    "a Go value that is used as an interface": (
        GO
        | {
            "a.go": """package a
import "bytes"
type Job interface{ Run() }
type Idle struct{}
func (Idle) Run() {}
type Unused struct{}
func (Unused) Run() {}
type Wide struct{ bytes.Buffer }
func (Wide) Run() {}
var _ Job = &Idle{} // BROKEN
var _ Job = Wide{} // MAYBE
func start(j Job) {}
func build() (Job, error) {
	start(Idle{}) // BROKEN
	idle := Idle{}
	return idle, nil // BROKEN
}
"""
        },
        ("{ Run() }", "{ Run(); Stop() }"),
        "Idle lacks Stop",
    ),
    "Go passes several results": (
        GO
        | {
            "a.go": """package a
func pair() (int, int) { return 1, 2 }
func add(a int) {}
func run() {
	add(1) // BROKEN
	add(pair())
}
"""
        },
        ("a int", "a, b int"),
        "needs the argument b",
    ),
    "a Go literal without keys": (
        GO
        | {"a.go": "package a\ntype P struct{ X int }\nvar a = P{1} // BROKEN\nvar b = P{X: 1}\n"},
        ("X int", "X, Y int"),
        "has 2 fields, not 1",
    ),
    "a Java override": (
        {
            "A.java": "class A { void open() {} }\n",
            "B.java": "class B extends A {\n  @Override void open() { } // BROKEN\n}\n",
            "C.java": "class C extends A {\n  void open() { } // MAYBE\n}\n",
        },
        ("open() {}", "start() {}"),
        "renamed to start, so this overrides nothing",
    ),
    "a Rust trait": (
        {
            "lib.rs": """trait T { fn a(&self); fn b(&self) {} }
struct S;
impl T for S { fn a(&self) {} } // BROKEN
"""
        },
        ("b(&self) {}", "b(&self);"),
        "S lacks b",
    ),
    "a C++ definition": (
        {
            "a.h": "class A {\n public:\n  void f(int a);\n};\n",
            "a.cc": '#include "a.h"\nvoid A::f(int x) {} // BROKEN\n',
        },
        ("int a", "int a, int b"),
        "does not declare f(int x): void",
    ),
    "a C definition": (
        {"a.h": "void f(int a);\n", "a.c": '#include "a.h"\nvoid f(int x) {} // BROKEN\n'},
        ("int a", "int a, int b"),
        "is declared as f(int a, int b): void",
    ),
    "a required C# property": (
        {
            "a.cs": """class A { public int N { get; set; } }
class B {
  A a = new A(); // BROKEN
  A b = new A { N = 1 };
}
"""
        },
        ("public int", "public required int"),
        "needs the field N",
    ),
    "a Kotlin interface": (
        {"a.kt": "interface J {\n  fun a() {}\n}\nclass K : J // BROKEN\nabstract class L : J\n"},
        ("a() {}", "a()"),
        "K lacks a",
    ),
    "PHP allows extra arguments": (
        {"a.php": "<?php\nfunction f($a, $b = 1) {}\nf(1); // BROKEN\nf(1, 2, 3);\n"},
        (" = 1", ""),
        "needs the argument b",
    ),
    "a Ruby keyword": (
        {"a.rb": "def f(a, b: 1); end\ndef g(h); end\nf(1) # BROKEN\nf(1, b: 2)\ng(x: 1)\n"},
        ("b: 1", "b:"),
        "needs the argument b",
    ),
    "a Ruby method that a call declares": (
        {"a.rb": "class A\n  define_method(:f) { |a| a }\nend\n#A.new.f(1)\n"},
        ("#", ""),
        None,
    ),
    "Rust's typed receivers and conditional fields": (
        {
            "lib.rs": """struct S {
    #[cfg(test)]
    a: u8,
    //b: u8,
}
impl S { fn f(self: Box<Self>, n: u8) {} }
//fn g(s: Box<S>) -> S { s.f(1); S { b: 1 } }
fn h() -> S { S {} } // BROKEN
"""
        },
        (
            "//b: u8,\n}\nimpl S { fn f(self: Box<Self>, n: u8) {} }\n//",
            "b: u8,\n}\nimpl S { fn f(self: Box<Self>, n: u8) {} }\n",
        ),
        "needs the field b",
    ),
    "a Swift protocol": (
        {"a.swift": "protocol P {\n  func a()\n}\nstruct S: P { // BROKEN\n  func a() {}\n}\n"},
        ("P {\n  func a()\n", "P {\n  func a()\n  func b()\n"),
        "S lacks b",
    ),
    "a Dart interface": (
        {
            "a.dart": """abstract class J {
  void a() {}
}
class K extends J {} // BROKEN
abstract class L extends J {}
"""
        },
        ("a() {}", "a();"),
        "K lacks a",
    ),
    "a Scala trait": (
        {
            "a.scala": """trait J {
  def a(): Int = 1
}
class K extends J // BROKEN
abstract class L extends J
"""
        },
        (" = 1", ""),
        "K lacks a",
    ),
}


def marked(files, mark):
    lines = ((p, n, s) for p, text in files.items() for n, s in enumerate(text.split("\n"), 1))
    return {(path, number) for path, number, line in lines if mark in line}


@pytest.mark.parametrize("name", CASES)
def test_an_edit_is_checked(root, name):
    files, (old, new), why = CASES[name]
    commit(root, files)
    edited = {path: text.replace(old, new) for path, text in files.items()}
    assert edited != files
    write(root, edited)
    result = codeweft.open(root).changes().result
    sites = {(s.file, s.line) for each in result.broken for u in each.users for s in u.sites}
    assert sites == marked(edited, "BROKEN")
    assert {each.why for each in result.broken} == ({why} if why else set())
    assert {(each.file, each.line) for each in result.possible} == marked(edited, "MAYBE")


WRITERS = {
    "a.py": """from dataclasses import dataclass
@dataclass
class Job:
    state: str
class Own:
    def __init__(self, state): ...
def by_name(): return Job(state="a")  # WRITES
def by_place(): return Job("a")  # WRITES
def other(): return Own(state="a")
def later(job: Job): job.state = "b"  # WRITES
def reads(job: Job): return job.state
""",
    "a.tsx": """interface Job { state: string }
const View = (props: Job) => props.state;
function save(job: Partial<Job>, more?: { job: Job }) {}
const one: Job = { state: "a" }; // WRITES
const all: Job[] = [{ state: "a" }]; // WRITES
const short = (state: string) => save({ state }); // WRITES
const shown = () => <View state="a" />; // WRITES
""",
    "a.kt": """class Job(val state: Int)
fun make() = Job(state = 1) // WRITES
fun reads(job: Job) = job.state
""",
}


@pytest.mark.parametrize("path", WRITERS)
def test_the_writers_of_a_field_include_constructions(root, path):
    files = {path: WRITERS[path]}
    commit(root, files)
    result = codeweft.open(root).trace("Job.state", direction="impact", focus="writes").result
    sites = {(s.file, s.line) for step in result.steps for s in step.relation.sites}
    assert sites == marked(files, "WRITES")


def test_impact_lists_each_platforms_definition(root):
    body = "package a\nfunc Tick() {}\n"
    commit(root, GO | {"a_linux.go": body, "a_windows.go": body, "b/b.go": body})
    result = codeweft.open(root).trace("a_linux.go#Tick", direction="impact").result
    assert [each.file for each in result.definitions] == ["a_windows.go"]

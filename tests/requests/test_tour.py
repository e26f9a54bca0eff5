import codeweft
from codeweft.render.reply import as_text
from codeweft.requests.tour.stages import topic_first
from support import write


def tour_of(root, files, question, **options):
    return codeweft.open(write(root, files)).tour(question, **options)


def outline(flow):
    """Each step's label, with that of its caller."""
    labels = [step.relation.symbol.label for step in flow.steps]
    callers = (flow.entry.label if s.parent is None else labels[s.parent] for s in flow.steps)
    return dict(zip(labels, callers, strict=True))


def function(name, *calls, filler=8):
    return f"def {name}():\n" + "".join(f"    {c}()\n" for c in calls) + "    pass\n" * filler


def test_it_runs_from_the_entry_to_the_working_code(post):
    result = post.tour("How is a parcel sent and delivered?").result
    callers = outline(result.flows[0])
    route = ["Van.deliver"]
    while route[0] in callers:
        route.insert(0, callers[route[0]])
    assert (
        " ".join(route[-5:]) == "main Office.accept Office.send_parcel Carrier.deliver Van.deliver"
    )
    assert [test.symbol.label for test in result.tests] == ["test_accept"]


def test_it_uses_the_names_that_it_is_given(post):
    assert post.tour("How does it work?").result.flows == []
    result = post.tour("How does it work?", reinterpretations=["tidy"], include_tests=False).result
    assert "tidy" in outline(result.flows[0])
    assert result.tests == []


def test_it_follows_a_long_chain_that_shares_no_word_and_passes_utilities_by(root):
    chain = ["bake_bread", *(f"stage{n}" for n in range(6))]
    code = [function(a, "note", b) for a, b in zip(chain, [*chain[1:], "note"], strict=True)]
    code += [function("note", filler=1), *(function(f"other{n}", "note") for n in range(30))]
    [flow] = tour_of(root, {"a.py": "".join(code)}, "How do we bake?", limit=7).result.flows
    assert [flow.entry.label, *outline(flow)] == chain


def test_steps_are_written_in_the_order_of_the_calls(root):
    code = function("brew", "grind", "boil", "pour") + function("pour", filler=40)
    code += function("boil", filler=20) + function("grind")
    text = as_text(tour_of(root, {"a.py": code}, "How do we brew?"))
    assert text.index("grind") < text.index("boil") < text.index("pour")


def test_it_starts_at_a_route(root):
    code = 'from flask import Flask\napp = Flask("a")\n@app.post("/refunds")\n'
    code += function("create", "repay_buyer") + function("repay_buyer")
    [flow] = tour_of(root, {"a.py": code}, "How is a buyer repaid?").result.flows
    assert outline(flow) == {"create": "POST /refunds", "repay_buyer": "create"}


def test_it_passes_through_a_table_of_functions(root):
    code = """
        struct op { void (*run)(void); };
        static void flush_disk(void) {}
        static void save_snapshot(void) { flush_disk(); }
        static void ping(void) {}
        static struct op ops[] = { { .run = save_snapshot }, { .run = ping } };
        static void serve(struct op *op) { op->run(); }
        int main(void) { serve(ops); return 0; }
    """
    flow = tour_of(root, {"a.c": code}, "How is a snapshot saved?").result.flows[0]
    expected = {"serve": "main", "op.run": "serve", "save_snapshot": "op.run"}
    assert outline(flow).items() >= (expected | {"flush_disk": "save_snapshot"}).items()


def _tour_of_parts(root, body, count, **options):
    names = [f"handle_part_{n}" for n in range(count)]
    code = function("handle", *names) + "".join(f"def {name}():{body}\n" for name in names)
    files = {"some/deep/folder/parts.py": code}
    return tour_of(root, files, "How are parts handled?", **options)


def _stops(reply):
    return sum(len(flow.steps) + 1 for flow in reply.result.flows)


def test_a_tour_stays_small_by_dropping_doc_lines(root):
    doc = '\n    """Looks after one of the many parts, with all the care that it deserves."""'
    reply = _tour_of_parts(root, doc, 80, limit=45)
    text = as_text(reply)
    assert _stops(reply) == 45
    assert 0 < text.count("Looks after") < 44
    assert "cut to fit" not in text
    assert len(text.encode()) <= 4_500


def test_a_tour_is_shorter_if_the_guessed_names_exist(root):
    wrong, right = (
        _tour_of_parts(root, "\n    pass", 80, reinterpretations=names)
        for names in (["manage", "piece"], ["handle", "handle_part_1"])
    )
    assert _stops(right) < 50 < _stops(wrong)


def test_a_full_tour_has_no_room_for_getters(root):
    getters = [f"get_{n}" for n in range(6)]
    code = function("send_invoice", *getters, "deliver") + function("deliver")
    code += "".join(f"def {name}(): return 1\n" for name in getters)
    reply = tour_of(root, {"a.py": code}, "How is an invoice sent?", limit=4)
    assert set(outline(reply.result.flows[0])) == {"deliver"}


def test_the_words_that_ask_for_a_flow_are_not_searched_for(root):
    files = {
        "pay.py": function("refund", "credit") + function("credit"),
        "lists.py": function("list_order", "run_functions") + function("run_functions"),
    }
    reply = tour_of(root, files, "List in order the functions that run for a refund")
    assert [flow.entry.name for flow in reply.result.flows] == ["refund"]


def test_properties_that_only_hold_a_value_are_no_steps(root):
    source = """\
class Parcel {
    public int Weight { get; set; }
    public void SendParcel() { Weight = 2; StampParcel(); }
    void StampParcel() { }
}
"""
    [flow] = (
        codeweft.open(write(root, {"Parcel.cs": source})).tour("send parcel weight").result.flows
    )
    assert [step.relation.symbol.name for step in flow.steps] == ["StampParcel"]


def test_a_test_among_the_sources_starts_no_flow(root):
    code = "fn brew_tea() { boil(); }\nfn boil() {}\n#[test]\nfn tea_is_brewed() { brew_tea(); }\n"
    result = tour_of(root, {"src/lib.rs": code}, "How is tea brewed?").result
    assert [flow.entry.label for flow in result.flows] == ["brew_tea"]
    assert [test.symbol.label for test in result.tests] == ["tea_is_brewed"]


def test_a_handler_is_entered_by_its_route_and_not_where_it_is_registered(root):
    code = """package main
        import "net/http"
        func main() { openShop(); http.HandleFunc("POST /refunds", refund) }
        func openShop() {}
        func refund(w http.ResponseWriter, r *http.Request) { repayBuyer() }
        func repayBuyer() {}
    """
    flows = tour_of(root, {"a.go": code}, "How does main open the shop and refund?").result.flows
    assert {flow.entry.label: list(outline(flow)) for flow in flows} == {
        "main": ["openShop"],
        "POST /refunds": ["refund", "repayBuyer"],
    }


def test_a_crowd_of_handlers_leaves_room_for_the_way_to_them(root):
    names = [f"order_{n}" for n in range(12)]
    code = "".join(function(name, filler=30) for name in names)
    code += function("take_order", "check", "look_up") + function("check")
    code += f"def look_up():\n    return [{', '.join(names)}]\n"
    result = tour_of(root, {"a.py": code}, "How is an order taken?", limit=10).result
    assert outline(result.flows[0]).items() >= {"check": "take_order"}.items()


SIGN_UP = {
    "package.json": "{}",
    "web/form.jsx": """\
import { Frame } from "./frame";
export function SignupForm() {
  return <Frame onSubmit={sendSignup()} />;
}
function sendSignup() {
  logEvent("signup");
  return fetch("/members", { method: "POST" });
}
function logEvent(name) { console.log(name); }
""",
    "web/frame.jsx": "export function Frame() { return <div>signup</div>; }\n",
    "api/app.py": """\
from flask import Flask
app = Flask(__name__)
@app.post("/members")
def join():
    insert_member()
def insert_member():
    return "database"
""",
}


def test_a_tour_crosses_a_request_with_its_lines_and_without_widgets_or_logging(root):
    question = "How does a signup get from the form into the database, and to the zebra?"
    result = codeweft.open(write(root, SIGN_UP)).tour(question).result
    [flow] = result.flows
    steps = {step.relation.symbol.name: step.relation for step in flow.steps}
    assert {flow.entry.name, *steps} == {
        "SignupForm",
        "sendSignup",
        "POST /members",
        "join",
        "insert_member",
    }
    assert steps["insert_member"].sites[0].text == "insert_member()"
    assert result.uncovered == ["the zebra"]


OUTBOX = {
    "schema.sql": "CREATE TABLE outbox (body TEXT);\n",
    "app.py": """\
from flask import Flask
app = Flask(__name__)
@app.post("/complaints")
def complain(db):
    keep(db)
def keep(db):
    db.execute("INSERT INTO outbox (body) VALUES (?)")
@app.get("/waiting")
def waiting(db):
    return db.execute("SELECT body FROM outbox")
""",
    "worker.py": """\
def drain(db):
    for row in db.execute("SELECT body FROM outbox"):
        transmit(row)
def transmit(row):
    print(row)
""",
}


def test_a_table_joins_what_writes_it_to_what_reads_it_in_the_background(root):
    reply = tour_of(root, OUTBOX, "What happens when I complain?")
    assert {flow.entry.label: outline(flow) for flow in reply.result.flows} == {
        "POST /complaints": {"complain": "POST /complaints", "keep": "complain", "outbox": "keep"},
        "drain": {"transmit": "drain", "outbox": "drain"},
    }
    assert "outbox  (reads)  -> flow 1" in as_text(reply)


def test_a_flow_into_the_database_is_found_by_its_writes_and_not_by_that_word(root):
    noise = function("check_database", "open_database") + function("open_database")
    question = "How does a row get into the database?"
    flows = tour_of(root, OUTBOX | {"a.py": noise}, question).result.flows
    assert "POST /complaints" in [flow.entry.label for flow in flows[:2]]


def test_it_climbs_through_a_method_with_many_overrides(root):
    code = "class Carrier:\n    def carry(self): ...\n"
    code += "".join(f"class C{n}(Carrier):\n    def carry(self): ...\n" for n in range(30))
    code += "class Post(Carrier):\n    def carry(self):\n        feed_pigeon()\n"
    code += function("feed_pigeon") + "def start(carrier: Carrier):\n    carrier.carry()\n"
    flow = tour_of(root, {"a.py": code}, "How is a pigeon fed?").result.flows[0]
    assert (flow.entry.label, outline(flow)["Post.carry"]) == ("start", "Carrier.carry")


def test_a_path_leaves_out_what_the_reply_has_already_said(root):
    files = {
        "a/b/c/d/e/brew.js": 'import { boil, pour } from "./pot/kettle";\n'
        "export function brew() {\n  boil();\n  pour();\n}\n",
        "a/b/c/d/e/pot/kettle.js": "export function boil() {}\nexport function pour() {}\n",
    }
    text = as_text(tour_of(root, files, "How do we brew?"))
    assert "brew  a/b/c/d/e/brew.js:2\n  boil  …/pot/kettle.js:1  | 3: boil();\n" in text
    assert "pour  kettle.js:2" in text


def test_common_words_count_less_unless_they_are_code():
    title, later, _ = topic_first("How does Server.get in page.go get a page?").split("\n")
    assert ("Server.get in page.go" in title, later) == (True, "get a page")

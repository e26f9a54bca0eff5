"""The viewer on an application with a front end and a back end, wide and narrow."""

from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browsing import serving
from support import commit, printed, write

API = """\
import os
from flask import Flask
from store.rows import find_member

app = Flask(__name__)


@app.post("/login")
def login():
    return issue_token(find_member())


def issue_token(member):
    return "token"  # for now
"""
FORM = """\
import { Frame } from "./frame";
export function LoginForm() {
  return <Frame onSubmit={sendLogin()} />;
}
function sendLogin() {
  return fetch("/login", { method: "POST" });
}
"""
FILES = {
    "api/pyproject.toml": "",
    "api/app.py": API,
    "api/store/rows.py": "import store.cache\n\n\ndef find_member(): ...\n\n\ndef _old(): ...\n",
    "api/store/cache.py": "from store.rows import find_member\n\nfind_member()\n",
    "api/schema.sql": "CREATE TABLE members (id int, email text);\n",
    "api/store/mails.py": 'def emails(db):\n    return db.execute("SELECT email FROM members")\n',
    "web/package.json": "{}",
    "web/src/pages/form.jsx": FORM,
    "web/src/pages/frame.jsx": "export function Frame() { return <div />; }\n",
    **{f"api/jobs/job{n}.py": "def run(): ...\n" for n in range(8)},
    **{f"api/mail/mail{n}.py": "def send(): ...\n" for n in range(6)},
    **{f"web/src/{name}/part{n}.js": "export function f() {}\n" for n in range(7) for name in "ab"},
}
LOGIN, ROUTE, SEND = (
    "api/app.py#login",
    "api/app.py#POST /login",
    "web/src/pages/form.jsx#sendLogin",
)
TOUR = urlencode({"view": "tour", "question": "How does the login form get a token?"})


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(write(tmp_path_factory.mktemp("application"), FILES)) as served:
        yield served


@pytest.fixture(params=[1400, 800])
def sized(viewer, request):
    viewer.page.set_viewport_size({"width": request.param, "height": 900})
    return viewer


def is_in_sight(viewer, box):
    (x, y), canvas = viewer.place(box), viewer.page.locator("#canvas").bounding_box()
    return 0 <= x - canvas["x"] <= canvas["width"] and 0 <= y - canvas["y"] <= canvas["height"]


def test_the_map_opens_the_projects_and_a_slow_double_click_opens_a_part(sized, address):
    sized.open(address)
    assert {"web/src/pages/", "api/store/", "api/app.py"} <= sized.boxes()
    assert sized.place("web/src/")[1] < sized.place("api/")[1]
    assert sized.arrows("e.classes()")["web/src/", "api/"] == ["requests", "static"]
    x, y = sized.place("api/store/")
    # The events carry their own times, so that a busy machine cannot part the clicks further.
    session = sized.page.context.new_cdp_session(sized.page)
    for timestamp in (2e9, 2e9 + 0.3):
        for kind in ("mousePressed", "mouseReleased"):
            click = {"type": kind, "x": x, "y": y, "button": "left", "timestamp": timestamp}
            session.send("Input.dispatchMouseEvent", click | {"clickCount": 1})
    assert sized.until(lambda: "api/store/rows.py" in sized.boxes())
    assert is_in_sight(sized, "api/store/rows.py")


def test_a_tour_is_gone_through_by_keyboard_beside_its_code(sized, address):
    sized.open(address, TOUR)
    expect(sized.panel).to_contain_text("Step 1 of")
    assert not any("Frame" in box for box in sized.boxes())
    button = sized.page.get_by_role("button", name="Next", exact=True)
    for step, box in enumerate([SEND, ROUTE, LOGIN], 2):
        button.press("Enter")
        expect(sized.panel).to_contain_text(f"Step {step} of")
        expect(button).to_be_focused()
        assert (sized.boxes(".chosen"), is_in_sight(sized, box)) == ({box}, True)
    expect(sized.page.locator("#canvas")).to_be_in_viewport(ratio=1)
    source = sized.panel.locator(".source")
    expect(source.locator(".keyword").first).to_have_text("def")
    assert source.bounding_box()["width"] > 450
    sized.page.keyboard.press("p")
    assert sized.until(lambda: sized.boxes(".chosen.route") == {ROUTE})


def test_a_path_has_its_call_sites_on_the_drawing(sized, address):
    sized.open(address, urlencode({"view": "path", "from": "sendLogin", "to": "issue_token"}))
    assert any("app.py:10  return issue_token(" in text for text in sized.captions())


def test_routes_lead_to_handlers_and_clients_and_focus_is_never_lost(sized, address):
    sized.open(address).press("Routes")
    sized.press("POST /login")
    expect(sized.panel.get_by_label("Depends on")).to_contain_text("login")
    sized.panel.get_by_role("button", name="sendLogin").press("Enter")
    expect(sized.panel.locator(".source")).to_contain_text("fetch(")
    expect(sized.page.locator("#panel:focus, #panel :focus")).to_be_visible()
    sized.press("Checks")
    expect(sized.page.get_by_label("Import cycles")).to_contain_text("api/store/cache.py:1")
    expect(sized.page.get_by_label("Unused")).to_contain_text("_old")


def test_a_review_opens_on_what_broke_with_its_lines(sized, root, tmp_path):
    write(commit(root, FILES), {"api/store/rows.py": "def load_member(): ...\n"})
    printed("blast", "--export-viz", tmp_path / "review", "--with-source", root)
    sized.open((tmp_path / "review/index.html").as_uri())
    expect(sized.panel.locator("h2").first).to_contain_text("Broken (4)")
    expect(sized.panel).to_contain_text("return issue_token(find_member())")
    expect(sized.page.locator("body")).not_to_contain_text("next:", use_inner_text=True)
    sized.press("api/app.py:10")
    expect(sized.panel.locator(".source")).to_contain_text('@app.post("/login")')


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(viewer, address, theme):
    for state in ("", TOUR, "view=routes", "view=checks", urlencode({"selected": LOGIN})):
        viewer.page.goto("about:blank")
        found = Axe().run(viewer.open(address, f"{state}&theme={theme}").page).response
        serious = [
            each for each in found["violations"] if each["impact"] in ("serious", "critical")
        ]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def test_a_table_has_its_own_look_and_its_users(sized, address):
    table = "api/schema.sql#table:members"
    sized.open(address, urlencode({"view": "neighbours", "selected": table}))
    assert sized.boxes(".table") == {table}
    assert "api/store/mails.py#emails" in sized.boxes()

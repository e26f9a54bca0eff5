"""A real browser on the viewer, and reading what its canvas shows."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from support import PATIENCE, require, start

_GRAPH = "document.getElementById('canvas')._cyreg.cy"
expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium():
    program = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@contextmanager
def serving(root, env=None):
    """Gives the viewer's address. The server must have written no error."""
    with start("viz", "--no-open", "--port", 0, root, env=env) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


class Viewer:
    """Keeps every console error, and every request that leaves the page's own address."""

    def __init__(self, page):
        self.page, self.faults, self._home = page, [], None
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", self._logged)
        page.on("pageerror", self.faults.append)
        page.on("request", self._requested)

    def _logged(self, message):
        is_after_the_server = "ERR_CONNECTION_" in message.text  # the page polls until it closes
        if message.type in ("error", "warning") and not is_after_the_server:
            self.faults.append(message.text)

    def _requested(self, request):
        if not request.url.startswith((self._home, "data:")):
            self.faults.append(request.url)

    def open(self, address, state=""):
        self._home = address.partition("?")[0]
        self.page.goto(f"{address}#{state}")
        self.page.wait_for_selector("body[aria-busy=false]")
        return self

    def until(self, condition):
        """Playwright only delivers events while it is waiting itself."""
        for _ in range(PATIENCE * 20):
            if condition():
                return True
            self.page.wait_for_timeout(50)
        return False

    def _each(self, selector, expression):
        return self.page.evaluate(f"{_GRAPH}.elements('{selector}').map(e => {expression})")

    def boxes(self, classes=""):
        return set(self._each(f".box{classes}", "e.data('standsFor')"))

    def titles(self):
        return set(self._each(".box", "e.style('label')"))

    def captions(self):
        return self._each(".caption", "e.data('text')")

    def style(self, box, name):
        return dict(self._each(".box", f"[e.data('box'), e.numericStyle('{name}')]"))[box]

    def arrows(self, expression="e.data('atSource') ?? e.data('atTarget') ?? ''"):
        """By their ends, the names or whatever else is asked for."""
        ends = "e.source().data('standsFor'), e.target().data('standsFor')"
        return {(a, b): value for a, b, value in self._each("edge", f"[{ends}, {expression}]")}

    def place(self, box):
        """On the page, just inside its top edge, where a frame holds no other box."""
        spot = "e.renderedPosition('x'), e.renderedPosition('y') - e.renderedHeight() / 2 + 8"
        x, y = dict(self._each(".box", f"[e.data('box'), [{spot}]]"))[box]
        canvas = self.page.locator("#canvas").bounding_box()
        return canvas["x"] + x, canvas["y"] + y

    def search(self, text, box):
        self.page.get_by_role("combobox").fill(text)
        self.page.keyboard.press("Enter")
        assert self.until(lambda: self.boxes(".chosen") == {box})

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    @property
    def panel(self):
        return self.page.locator("#panel")

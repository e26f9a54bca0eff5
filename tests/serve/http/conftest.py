import re
from contextlib import closing, contextmanager

import httpx2
import pytest

from issuer import Issuer
from support import PATIENCE, SHOP, commit, eventually, start, write

ALL_SCOPES = "codeweft:read codeweft:write codeweft:admin"


class Server:
    def __init__(self, process, log, issuer):
        self.process, self._log, self.issuer = process, log, issuer
        ready = r"serving (\S+)/mcp(?:.*token=(\w+))?\n"
        found = eventually(lambda: re.search(ready, self.log()) or process.poll())
        assert process.poll() is None, self.log()
        self.url, self.own_token = found.groups()
        self.client = httpx2.Client(base_url=self.url, timeout=PATIENCE, trust_env=False)

    def log(self):
        return self._log.read_text(encoding="utf-8")

    def token(self, scope=ALL_SCOPES, **how):
        return self.issuer.token(how.pop("audience", f"{self.url}/mcp"), scope, **how)

    def ask(self, method, path, body=None, token=..., **headers):
        token = (self.token() if self.issuer else self.own_token) if token is ... else token
        headers |= {"Accept": "application/json, text/event-stream"}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        return self.client.request(method, path, json=body, headers=headers)


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Runs the installed `codeweft serve`, on a free port of loopback."""

    @contextmanager
    def serve(*arguments, issuer=None, env=None):
        log = tmp_path_factory.mktemp("server") / "stderr"
        flags = ["--port", 0, "--no-lsp", *(["--issuer", issuer.url] if issuer else [])]
        with (
            log.open("wb") as errors,
            start("serve", *arguments, *flags, env=env, stderr=errors) as process,
        ):
            try:
                server = Server(process, log, issuer)
                with server.client:
                    yield server
            finally:
                process.kill()
        assert "Traceback" not in server.log()
        assert "a request failed" not in server.log()

    return serve


@pytest.fixture
def issuer():
    with closing(Issuer()) as running:
        yield running


@pytest.fixture(scope="module")
def team(serving, tmp_path_factory):
    """A server that takes tokens, with secrets beside its repository and ignored within it."""
    folder = write(tmp_path_factory.mktemp("team"), {"outside.py": "def hidden(): 'SECRET'\n"})
    root = commit(folder / "shop", SHOP | {".gitignore": "private/\n.env\n"})
    write(root, {".env": "KEY=SECRET\n", "private/keys.py": "def hidden(): 'SECRET'\n"})
    (root / ".git/description").write_text("SECRET", encoding="utf-8")
    flags = "--rate", 10**6, "--write-notes"
    home = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder / "home"))
    with closing(Issuer()) as issuer, serving(root, *flags, issuer=issuer, env=home) as server:
        server.root = root
        yield server

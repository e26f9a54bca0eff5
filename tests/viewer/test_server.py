"""The `viz` command, and whom its server answers."""

import signal
import socket
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from browsing import serving
from support import INTERRUPTIBLE, SHOP, eventually, finish, posix_only, run, start, write

TOKEN = "a-token-for-these-tests"


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    files = SHOP | {".gitignore": ".env\n", ".env": "KEY=hunter2\n"}
    with serving(
        write(tmp_path_factory.mktemp("shop"), files), {"CODEWEFT_TOKEN": TOKEN}
    ) as address:
        assert address.startswith("http://127.0.0.1:")
        yield urlsplit(address).port


def get(port, path, token=TOKEN, **headers):
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.mark.parametrize("path", ["/", "/api/files"])
def test_a_foreign_host_or_origin_is_refused(port, path):
    for host in (f"localhost:{port}", f"127.0.0.1:{port}"):
        assert get(port, path, Host=host, Origin=f"http://{host}")[0] == 200
    for host in (f"example.invalid:{port}", f"localhost.example.invalid:{port}", "localhost", ""):
        assert get(port, path, Host=host)[0] == 403
    for origin in ("http://example.invalid", "null", f"http://127.0.0.1:{port + 1}"):
        assert get(port, path, Origin=origin)[0] == 403


@pytest.mark.parametrize("path", ["/", "/api/files", "/api/version"])
def test_nothing_is_served_without_the_token(port, path):
    for query in ("", "?token=", f"?token={TOKEN}x", "?token=%C3%A9"):
        assert get(port, path + query, token=None, Cookie=f"token={TOKEN}")[0] == 401
    assert get(port, f"{path}?token={TOKEN}", token=None)[0] == 200


def test_a_bad_request_gets_its_cause(port):
    assert get(port, "/api/nothing")[0] == 404
    for path in ("/api/source", "/api/path?from=main"):
        status, text = get(port, path)
        assert (status, "cannot be empty" in text) == (400, True)
    for path in ("/api/search?query=%00%ff%22", "/api/symbols", "/api/tour"):
        assert get(port, path)[0] == 200


def test_an_ignored_file_is_not_served(port):
    assert "amount" in get(port, "/api/source?id=shop/prices.py")[1]
    assert "hunter2" not in get(port, "/api/source?id=.env")[1]


def test_a_busy_port_is_named_with_the_way_out(shop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = run("viz", "--no-open", "--port", port, shop, status=1).stderr
    assert f"port {port}: it is in use. Give another --port" in message


@posix_only
def test_it_opens_the_browser_by_a_private_file_until_interrupted(shop, tmp_path, prelude, browser):
    opened, program = tmp_path / "opened", tmp_path / "browser"
    program.write_text(
        f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])"
    )
    program.chmod(0o755)
    server = start("viz", shop, env={"BROWSER": str(program)} | prelude(INTERRUPTIBLE))
    try:
        address = server.stdout.readline().strip()
        argument = eventually(lambda: opened.exists() and opened.read_text())
        file = Path(url2pathname(urlsplit(argument).path))
        assert address.partition("token=")[2] not in argument
        assert file.stat().st_mode & 0o077 == 0
        page = browser.new_page()
        page.goto(argument)
        page.wait_for_selector("body[aria-busy=false]")
        assert (page.url, page.context.cookies()) == (address, [])
        page.close()
    finally:
        server.send_signal(signal.SIGINT)
        finish(server)
    assert not file.exists()

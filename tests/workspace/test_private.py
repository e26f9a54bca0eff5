"""Files that hold secrets are neither indexed nor printed."""

import pytest

from codeweft.workspace.files.reading import read_bytes
from support import PAIR, commit, data, indexed, run, write

BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
BODY = ["MadeUp+/" * 8, "Leaked00" * 8, "Tail=="]
KEY = "\n".join([BEGIN, *BODY, END, ""])
ENV = """\
# the old one was leaked
export DB_URL=mysql://me:leaked@db
NOTE="first
leaked=line" # leaked
# OLD_TOKEN=it's leaked
LONG=one\\
leaked=two
LAST = 'leaked'
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("path", [".env", "app/.env.production", "prod.env", ".envrc"])
def test_an_env_file_keeps_only_its_keys_each_on_its_line(root, path, encoding):
    write(root, {path: ENV.replace("\n", "\r\n").encode(encoding)})
    assert read_bytes(root, path).decode().splitlines() == [
        *("", "export DB_URL=[hidden]", "NOTE=[hidden]", ""),
        *("# OLD_TOKEN=[hidden]", "LONG=[hidden]", "", "LAST =[hidden]"),
    ]


def test_an_open_quote_hides_no_key_and_a_certificate_gives_none(root):
    text = 'A="open\nB=-----BEGIN CERTIFICATE-----\nMadeUp+/\nTail=\n-----END\nC="x"\n'
    kept = read_bytes(write(root, {".env": text}), ".env").decode()
    assert kept == "A=[hidden]\nB=[hidden]\n\n\n\nC=[hidden]\n"


@pytest.mark.parametrize("path", [".env.example", "env.py", ".env.ts", ".env/notes.txt"])
def test_a_template_or_a_source_is_no_env_file(root, path):
    assert read_bytes(write(root, {path: ENV}), path).decode() == ENV


def test_grep_and_read_find_a_key_but_not_its_value(root):
    write(root, {"a.py": PAIR, ".env": ENV})
    assert "DB_URL=[hidden]" in run("grep", "DB_URL", root).stdout
    assert "DB_URL=[hidden]" in run("read", ".env", root).stdout
    assert "0 lines" in run("grep", "leaked", root).stdout


def test_a_reply_about_a_setting_masks_its_secret(root):
    compose = "services:\n  web:\n    environment:\n      - DB_URL=mysql://me:leaked123@db\n"
    write(root, {".env": ENV, "compose.yml": compose, "config.yml": "db:\n  password: leaked123"})
    assert "password: *********" in run("read", "db.password", root).stdout
    assert "DB_URL=mysql://me:*********@db" in run("impact", "DB_URL", root).stdout


@pytest.mark.parametrize("path", ["Dockerfile.prod", "Containerfile", ".env.example"])
def test_the_line_of_a_setting_is_masked_in_any_config_file(root, path):
    line = "ENV " * ("file" in path) + "DB_PASSWORD=leaked123\n"
    write(root, {"Dockerfile": line, path: line})
    reply = run("impact", "DB_PASSWORD", root).stdout
    assert path in reply
    assert "leaked" not in reply


@pytest.mark.parametrize("path", ["deploy", "tls/server.pem", ".netrc"])
def test_a_file_of_keys_is_not_read(root, path):
    write(root, {"a.py": PAIR, path: "password Leaked00" if path == ".netrc" else KEY})
    assert "0 lines" in run("grep", "Leaked", root).stdout
    assert "private key or passwords" in run("read", path, root).stdout


@pytest.mark.parametrize("gap", ["\n", "\r\n    ", "\\n", '\\n" +\n  "', "',\n b'", "\n// "])
def test_a_key_within_a_file_is_crossed_out(root, gap):
    def text(body):
        return f'key = "{gap.join([BEGIN, *body, END])}"\nafter()\n'.encode()

    write(root, {"a.txt": text(BODY)})
    assert read_bytes(root, "a.txt") == text("x" * len(line) for line in BODY)


def test_an_encrypted_key_is_crossed_out_below_its_headers(root):
    head = f"key: |\n  {BEGIN}\n  Proc-Type: 4,ENCRYPTED\n  DEK-Info: AES-128-CBC,00\n\n  "
    write(root, {"a.yml": head + BODY[0]})
    assert read_bytes(root, "a.yml").decode() == head + "x" * len(BODY[0])


def test_code_about_keys_is_left_alone(root):
    code = f'head = "{BEGIN}"\nbody = encode(key)\nfoot = "{END}"\n'
    assert read_bytes(write(root, {"a.py": code}), "a.py").decode() == code


def test_a_tracked_file_that_becomes_ignored_is_skipped_by_name(root):
    commit(root, {"a.py": PAIR, "conf/local.py": "def leaked(): pass\n"})
    assert indexed(root) == {"a.py", "conf/local.py"}
    write(root, {"conf/.gitignore": "local.py\n"})
    assert indexed(root) == {"a.py"}
    assert data("stats", root)["skipped"] == {
        "conf/local.py": "it is ignored, though git tracks it"
    }
    assert "1 not searched (local.py)" in run("grep", "leaked", root).stdout
    assert "it is ignored" in run("read", "conf/local.py", root).stdout
    write(root, {"conf/.gitignore": ""})
    assert indexed(root) == {"a.py", "conf/local.py"}

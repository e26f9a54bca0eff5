"""Secret values in source are masked in all that can be passed on."""

import base64
import gzip
import json
import re

import pytest

from codeweft.index.snapshots import container
from codeweft.workspace.secrets import masked
from support import commit, export, run

RANDOM = "Md3Up9xQ7vLk"


@pytest.mark.parametrize(
    "line",
    [
        'SMTP_PASS = "{}"',
        'SIGNING_KEY = (\n    "{}"\n)',
        'dsn = "Host=db;Pwd={};Pooling=true"',
        "headers = {{'Authorization': 'Bearer {}'}}",
        'static final String CLIENT_SECRET_STAGING = "{}";',
        '#define MQTT_PASSWORD "{}"',
        'const char api_key[] = "{}";',
        'var token string = "{}"',
        'def connect(password: str | None = "{}"):',
        'os.environ.get("DB_PASSWORD", "{}")',
        'process.env.JWT_SECRET ?? "{}"',
        'client.setPassword("{}")',
        "  password: {}  # rotated yearly",
        "spring.datasource.password={}",
        "<password>{}</password>",
        "https://api.test/v1?token={}&page=2",
        "amqp://guest:{}@broker/",
        '(host, password="{}…',
        'İ = 1; secret = "{}"',
    ],
)
def test_only_the_value_is_masked(line):
    assert masked(line.format(RANDOM)) == line.format("*" * len(RANDOM))


@pytest.mark.parametrize(
    "token", ["SG." + "a1" * 11 + "." + "b" * 43, "sq0csp-" + "c2" * 21 + "d", "AIza" + "e" * 35]
)
def test_a_providers_token_needs_no_name(token):
    assert masked(f'send("{token}")') == f'send("{"*" * len(token)}")'


@pytest.mark.parametrize(
    "line",
    [
        'token_url = "/oauth2/v1/token"',
        'PASSWORD_HASHER = "pbkdf2_sha256"',
        'read_secret("S3_SECRET_KEY")',
        "# pass an 'invalid=1' flag",
        "password = form.password2",
        "token: Base64String;",
        'secret = "${VAULT_SECRET_1}"',
        'key = "getElementsByTagNameNS"',
        "data:image/png;base64," + "iVBORw0K" * 30 + "Ag==",
    ],
)
def test_what_is_no_secret_is_left(line):
    assert masked(line) == line


@pytest.fixture
def leaky(root):
    code = f'TOKEN = "{RANDOM}"\ndef connect(password="{RANDOM}"):\n    "Use token={RANDOM}"\n'
    return commit(root, {"db.py": code, "README.md": f"# Setup\n\nexport API_KEY={RANDOM}\n"})


def assert_masked(text):
    assert RANDOM not in text
    assert "*" * len(RANDOM) in text


def test_an_export_is_masked(leaky):
    assert_masked(json.dumps(export(leaky)))


def test_a_snapshot_is_masked_and_still_matches_its_checkout(leaky, tmp_path):
    run("snapshot", leaky, "--out", tmp_path / "s.weft")
    with container.reading(tmp_path / "s.weft") as contents:
        assert_masked(repr(list(contents.records)))
    done = run("build", leaky, "--from", tmp_path / "s.weft")
    assert "2 of the snapshot's 2 files match" in done.stdout + done.stderr


@pytest.mark.parametrize("flags", [[], ["--with-source"]])
def test_the_viewers_export_is_masked(leaky, tmp_path, flags):
    run("viz", leaky, "--export", tmp_path / "site", *flags)
    page = (tmp_path / "site/index.html").read_text(encoding="utf-8")
    [packed] = re.findall(r">(H4sI[\w+/=]+)<", page)
    assert_masked(gzip.decompress(base64.b64decode(packed)).decode())

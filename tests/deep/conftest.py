import json

import pytest
from click.testing import CliRunner

from codeweft.cli.group import codeweft
from codeweft_model.errors import CodeweftError
from scripted_model import KEY, ScriptedModel


@pytest.fixture(autouse=True)
def _made_up_key(monkeypatch):
    monkeypatch.setenv("CODEWEFT_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def provider():
    return "openai"


@pytest.fixture
def model(provider):
    with ScriptedModel(provider) as server:
        yield server


@pytest.fixture
def deepen(model, root):
    """Runs `build --deep` in this process, and gives its report."""

    def run(*flags, stops=False):
        arguments = ["build", "--deep", "--json", *model.flags, *flags, root]
        result = CliRunner().invoke(codeweft, list(map(str, arguments)))
        if result.exception and not (stops and isinstance(result.exception, CodeweftError)):
            raise result.exception
        assert bool(result.exception) == stops
        return json.loads(result.stdout)["deep"]

    return run


@pytest.fixture
def pages(root):
    """Gives the text of each page, by its name."""
    folder = root / ".codeweft" / "concepts"
    return lambda: {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.md"))}

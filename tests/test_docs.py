"""The docs' examples run, on the source of Flask, and what the docs name exists."""

import re
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from codeweft.cli.group import codeweft
from codeweft.workspace.user_config import user_config
from support import git, posix_only, printed, run, write
from surface import pinned

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", PROJECT / "AGENTS.md", *sorted(PROJECT.glob("docs/*.md"))]

# These never end, or need a host or a program that the reader has. Only their words are checked.
NOT_RUN = re.compile(r"^(mcp|serve|batch|viz$|notes embedder install)|--provider|--server")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    for token in MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8")):
        yield token
        yield from token.children or ()


def spans(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def code_in(page):
    """Prose has words such as `list` and `use` by chance."""
    return [token.content for token in tokens(page) if token.type in ("code_inline", "fence")]


def our_commands(script):
    for line in re.split(r"\n|&&", script.replace("\\\n", "")):
        if line.strip().startswith("codeweft "):
            yield shlex.split(re.sub(r" [>|] .*", "", line), comments=True)[1:]


def check_words(command, words):
    if isinstance(command, click.Group):
        check_words(command.get_command(click.Context(command), words[0]), words[1:])
    else:
        command.make_context(command.name, words, **codeweft.context_settings)


def command_names(group):
    for name in group.list_commands(context := click.Context(group)):
        yield name
        if isinstance(inner := group.get_command(context, name), click.Group):
            yield from command_names(inner)


def answered(*words, stdin=None):
    text = printed(*words, stdin=stdin)
    assert not re.search(r"^next: (clarify|outside)", text, re.MULTILINE), text
    return text


@pytest.fixture
def flask(root, tmp_path, monkeypatch):
    """A checkout with two commits and an edit, on a machine that has git but no language server."""
    source = Path(find_spec("flask").origin).parent
    shutil.copytree(source, root / "flask", ignore=shutil.ignore_patterns("__pycache__"))
    git(root, "init", "--initial-branch=main")
    for path in ("flask/app.py", "flask"):
        git(root, "add", path)
        git(root, "commit", "-m", f"Add {path}")
    with (root / "flask/helpers.py").open("a", encoding="utf-8") as file:
        file.write("\n\ndef added(): ...\n")
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.chdir(root)
    return root


@posix_only
@each_page
def test_the_examples_run_and_say_what_is_shown(page, flask):
    said = None
    for block in (token for token in tokens(page) if token.type == "fence"):
        match block.info:
            case "sh":
                for words in our_commands(block.content):
                    if NOT_RUN.search(" ".join(words)):
                        check_words(codeweft, words)
                    else:
                        said = answered(*words)
            case "console":
                git(flask, "clean", "--force")
                typed, shown = block.content.removeprefix("$ ").split("\n", 1)
                assert answered(*next(our_commands(typed))) == shown
            case "mermaid":
                assert said == block.content
            case "python":
                run("-c", block.content, program=[sys.executable])
            case "json":
                answered("inspect", stdin=block.content)
            case "toml" if page.name not in ("adding-a-language.md", "frameworks.md"):
                is_users = block.content.startswith("[servers]")
                folder = user_config().parent if is_users else flask / ".codeweft"
                write(folder, {"config.toml": block.content})
                assert "not valid" not in printed("doctor") + printed("build")


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_lead_somewhere(page):
    links = (token.attrGet("href") or token.attrGet("src") for token in tokens(page))
    for link in (each for each in links if each and "://" not in each):
        path, _, anchor = link.partition("#")
        target = page.parent / (path or page.name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_command_flag_and_variable_is_described():
    described = set(
        re.findall(r"[\w-]+", " ".join(code for page in PAGES for code in code_in(page)))
    )
    lines = (line for line in pinned() if line.startswith(("command", "variable")))
    names = {name for line in lines for name in re.findall(r" (--[\w-]+|CODEWEFT_\w+)", line)}
    assert {*names, *command_names(codeweft)} - described == set()


def test_the_code_map_has_every_package_and_names_only_files_that_exist():
    named = spans(PROJECT / "AGENTS.md")
    for marker in PROJECT.glob("packages/**/__init__.py"):
        parts = marker.parent.relative_to(PROJECT / "packages").parts
        assert f"{parts[-1]}/" in named or any(n.startswith("/".join(parts[:2])) for n in named)
    folders = ("packages", "tests", "bench", ".ci")
    files = [path.as_posix() for folder in folders for path in (PROJECT / folder).rglob("*")]
    for name in (each for each in named if re.fullmatch(r"[\w./]+\.(py|js|txt)", each)):
        assert any(file.endswith(f"/{name}") for file in files), name

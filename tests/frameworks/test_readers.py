"""Schemas and config files as their tools and their users save them."""

import pytest

from codeweft_sitter.resources import resource_endpoints


def declared(path, text):
    """Each name must stand where it is said to."""
    found = [each for each in resource_endpoints(path, text)[1:] if each.role == "provides"]
    for each in found:
        there = text.split("\n")[each.line - 1][each.column - 1 :].lstrip('"`[').lower()
        assert there.startswith(each.key.rpartition(".")[2].lower())
    return " ".join(each.key for each in found)


@pytest.mark.parametrize(
    "between",
    [
        ";\n# Don't edit\n",
        ";\n\\connect shop\n",
        ";\nCOPY a (x) FROM stdin;\nO'Neil\n\\.\n",
        ";\nINSERT INTO `a` VALUES ('say \\'no\\', or \\\\'), ('5\\', 2');\n",
        ";\nINSERT INTO a VALUES ('it\\'s');\n",
        ";\nINSERT INTO a VALUES ('C:\\');\n",
        ";\nINSERT INTO a VALUES ('a note\n# with a heading');\n",
        "\nGO\n",
        "\n\n",
    ],
)
def test_a_script_is_read_past_what_only_its_client_knows(between):
    assert declared("a.sql", f"CREATE TABLE a (x int){between}CREATE TABLE b (y int)") == "a x b y"


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("appsettings.json", '{\n  // it\'s\n  "A": "x//y", /* "B": 1 */\n  "C": 1,\n}', "A C"),
        ("config.json", '{"\\ud83d\\ude00": 1, "a": 2}', "a"),
        ("application.yml", "a: @project.version@\nb: %root%/x\nc: 1", "a b c"),
        ("config/db.yml", "a: <%= x ? y : z %>\n<% if x %>\nb: 1\n<% end %>\n<%= c %>: 1", "a b"),
        ("config/chart.yaml", "a: {{ .Values.x }}:1\n{{- if .Values.y }}\nb: 1", "a b"),
        ("config.yml", "password: {leaked}\nb: {c: 1}", "password b b.c"),
        ("config.yml", "a: " + "[" * 50_000, "a"),
        ("config.toml", "b = 1\n[a]\n'b' = 2\nc.d = {e = 1}", "b a a.b a.c a.c.d a.c.d.e"),
        ("Dockerfile", 'ENV A=1 B="x y=z" \\\n# D=0\n  C=3\n  env E x=y', "A B C E"),
        (".env.example", 'A="open\nB=2\nC="x"\nD="one\nleaked=two" # E=1', "A B C D"),
        ("a.prisma", "model A {\n  /*\n  old Int\n  */\n  id Int\n}", "A id"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_declares_its_names_and_no_others(path, text, names):
    assert declared(path, text) == names

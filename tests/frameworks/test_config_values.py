"""No line of a config value becomes the name of a setting."""

import pytest

from codeweft_sitter.resources import config, resource_endpoints


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "value"),
    [
        (".env", '"a\\"b\nc2VjcmV0==\n"'),
        (".env", "'a\nc2VjcmV0=='"),
        (".env", "-----BEGIN KEY-----\nc2VjcmV0==\n-----END KEY-----"),
        (".env", '"half typed'),
        ("application.properties", "a\\\n  c2VjcmV0=="),
    ],
)
def test_a_value_of_several_lines_declares_nothing(path, value, newline):
    text = f"KEY={value}\nNEXT=1\n".replace("\n", newline)
    assert [each.key for each in resource_endpoints(path, text)[1:]] == ["KEY", "NEXT"]


def test_a_part_of_a_password_is_no_placeholder():
    text = "A='x${hunter}y'\nB=x${swordfish\nC=${A:-none}\n"
    assert [each.key for each in config.endpoints(".env", text)] == ["A", "B", "C", "A"]

"""Whether a file is likely to hold a secret. In doubt, the file is not sent."""

import re

from codeweft.deep.llm.endpoint import without_key
from codeweft.workspace.secrets import secrets_in

_NAME = re.compile(
    r"(?i)(?:^|/)(?:\.env(?:rc)?|\.?secrets?|\.?credentials?|(?:api|private)[-_]?keys?)(?:[./]|$)"
    r"|[._-]secrets?\.\w+$|\.(?:env|pem|key|tfvars)$"
)


def likely_secret(path: str, text: str = "") -> str:
    """Why the file may hold a secret, without quoting the secret. Empty if it does not."""
    if _NAME.search(path):
        return "its name suggests secrets"
    if without_key(text) != text:
        return "it holds the API key"
    if span := min(secrets_in(text), default=None):
        line = 1 + text.count("\n", 0, span[0])
        return f"line {line} looks like a secret"
    return ""

"""Whether a file is likely to hold a secret. It errs towards keeping a file at home."""

import re

from codeweft.deep.llm.endpoint import without_key
from codeweft.workspace.secrets import secrets_in

_NAME = re.compile(
    r"(?i)(?:^|/)(?:\.env(?:rc)?|\.?secrets?|\.?credentials?|(?:api|private)[-_]?keys?)(?:[./]|$)"
    r"|[._-]secrets?\.\w+$|\.(?:env|pem|key|tfvars)$"
)


def likely_secret(path: str, text: str = "") -> str:
    """Why it is, in words that do not repeat it; or nothing."""
    if _NAME.search(path):
        return "its name suggests secrets"
    if without_key(text) != text:
        return "it holds the API key"
    if span := min(secrets_in(text), default=None):
        line = 1 + text.count("\n", 0, span[0])
        return f"line {line} looks like a secret"
    return ""

"""Files that exist to hold secrets. Every reader gets a file through `without_secrets`."""

import re
from collections.abc import Callable

from codeweft_model.errors import UnindexableError

HOLDS_SECRETS = "it holds a private key or passwords"
HIDDEN = "[hidden]"

_KEY_STORE = re.compile(
    r"(?i)(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|[._]netrc|\.pgpass|\.htpasswd"
    r"|\.git-credentials|\.aws/credentials|master\.key|credentials/\w+\.key)$"
    r"|\.(?:p12|pfx|jks|keystore|ppk|kdbx|tfstate(?:\.backup)?)$"
)
_ENV_FILE = re.compile(
    r"(?i)(?:^|/)(?:\.env(?:rc)?(?:[._~-][^/]*)?|\.flaskenv|\.dev\.vars|\.npmrc|\.pypirc)$"
    r"|\.env(?:\.(?:local|bak|old|dev|development|prod|production|staging|test))?$"
)
# Templates and source files are not treated as `.env` files.
_NO_ENV_FILE = re.compile(r"(?i)[._-](?:example|sample|template|dist)\b[^/]*$|\.(?:[cm]?[jt]s|py)$")
# One entry, or else one line. A certificate may run over many lines, and so may a quoted value,
# unless the next quote is in the midst of a word: then this one was left open.
_ENV_ENTRY = re.compile(
    r"""^(?: (?P<key>[ \t]*(?:export[ \t]+)?[A-Za-z_][\w.-]*[ \t]*=)(?!=)[ \t]*
             (?: (?:"(?:\\[\s\S]|[^"\\])*+"|'[^']*'|`[^`]*`)(?![^\s\#;])
               | -----BEGIN.*(?:\n[A-Za-z\d+/]*=*$)* )?
             (?:.*\\\n)*.*
           | (?P<unused>[ \t]*\#[ \t]*(?:export[ \t]+)?[A-Z_][A-Z\d_]*=)?.* )""",
    re.MULTILINE | re.VERBOSE,
)

KEY_HEADER = r"-{4,5} ?BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_FILE = re.compile(rf"(?:\xef\xbb\xbf)?\s*(?:{KEY_HEADER}|PuTTY-User-Key-File-)".encode())
# What stands between the lines of a key that is kept in a string, a list or a comment.
_GAP = r"""(?:\\+[nr]|[\s"'`,.#*>\\]|(?<=[\s"'])(?:\+|//|b(?=["']))(?=[\s"']))*+"""
_KEY_BODY = re.compile(
    rf"({KEY_HEADER}(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,200}}+){{0,4}})"
    rf"((?:{_GAP}[A-Za-z\d+/=]{{40,}}+)+"
    rf"(?:(?:{_GAP}[A-Za-z\d+/=]++){{1,2}}(?={_GAP}-+ ?END))?)".encode()
)
_BASE64 = re.compile(rb"(\\+[nr]|(?<![^\s\"'])(?:\+|//|b)(?=[\s\"']))|[A-Za-z\d+/=]")


def without_secrets(path: str, data: bytes, decode: Callable[[bytes], str]) -> bytes:
    """Hide the values in a `.env` file, and overwrite private keys. Line numbers are kept."""
    if _KEY_STORE.search(path) or _KEY_FILE.match(data):
        raise UnindexableError(HOLDS_SECRETS)
    if b"PRIVATE KEY" in data:
        data = _KEY_BODY.sub(lambda key: key[1] + _BASE64.sub(_crossed_out, key[2]), data)
    if _ENV_FILE.search(path) and not _NO_ENV_FILE.search(path):
        return _ENV_ENTRY.sub(_key_only, decode(data)).encode("utf-8", "replace")
    return data


def _crossed_out(found: re.Match[bytes]) -> bytes:
    return found[1] or b"x"


def _key_only(entry: re.Match[str]) -> str:
    key = entry["key"] or entry["unused"]
    return (key + HIDDEN if key else "") + "\n" * entry[0].count("\n")

"""Finding and masking secrets in text that will be shared. False positives are preferred."""

import re
from collections.abc import Iterator
from functools import cache

import msgspec

from codeweft.workspace.files.secret_files import KEY_HEADER

Span = tuple[int, int]

_SHORTEST, _LONG = 8, 16
_TOKEN = re.compile(r"[\w+/=.:-]{20,}")
_MAX_TOKEN = 4_000  # a longer token is data, on which some patterns are very slow
_CONTEXT = 60  # characters before a token, where its provider may be named
# The token formats that detect-secrets lacks.
_MORE_FORMS = (
    r"\b(?:AIza[\w-]{35}|gh[pousr]_\w{30,}|github_pat_\w{30,}|gl(?:pat|dt|rt)-[\w-]{20,}"
    r"|sk-(?=[\w-]{0,60}\d)[\w-]{24,}|(?:[sr]k_(?:live|test)|whsec)_\w{16,}"
    r"|hf_[a-zA-Z0-9]{30,}|pypi-AgE[\w-]{50,}|xox[abprs]-\d[\w-]{10,})"
)
_KEY = re.compile(rf"{KEY_HEADER}(?s:(?:(?!BEGIN ).){{0,20000}}?-+ ?END)?")
_IN_A_URL = re.compile(r"://[^\s/:@\"']{0,64}:([^\s/@\"']{1,128})@")
_IN_A_HEADER = re.compile(r"(?:Bearer|Basic|Token|bearer|token) ([\w+/=.~-]{12,})")
# It is matched in lower case, which is several times quicker than ignoring case.
_ASSIGNED = re.compile(
    r"""(?: (?P<sure> secret | pass(?:word|wd|phrase)? | pwd | token
                    | (?:api|access|private|secret|signing|encryption|master)[-_]?key )
          | key | auth | credential | salt )
        (?P<suffix> [\w-]{0,30}+ )
        (?=
          (?: ["'\]]{0,2} (?:\ ?:\ ?&?(?:'static\ )?[\w\[\]| ]{1,20}?)? (?:\[\d*\])?  # its type
              (?: [ \t]{0,40} (?::=|=>|[:=,(]|\?\?|\|\||value=) | [ \t](?:\w{1,12}[ \t]?=)? )
              [\s(]{0,80} [brul@]?(?P<quote>["'`]) (?:(?P=quote){2})?
              (?P<quoted> (?:(?!(?P=quote))[^\s…]){1,4000}+ ) (?:(?P=quote)|…)
            | (?P<sign> [ \t]?=[ \t]? | :[ \t] | > )
              (?P<bare> [^\s"'`;&<>(),\[\]]{1,4000}+ ) (?P<end> [;&"'`<] | [ \t]+[-\#\\] | [ \t]*$ )
          ) )""",
    re.VERBOSE | re.MULTILINE,
)
_LOWER = str.maketrans({code: code + 32 for code in range(ord("A"), ord("Z") + 1)})
_PLACEHOLDER = re.compile(
    r"(?i)\{[\w.:\[\]'-]*\}|^[{<]|\$\{|^\$[a-z_(]\w*\)?$|%\(\w+\)s|^%s|example|your|xxx|\.\.\."
    r"|://|password\d$|\\x|^[a-z_]+\.[a-z_]+\."
    r"|^(?-i:[A-Z]+\d{0,2}(?:_[A-Z]+\d{0,2})+)$"  # the name of a variable
)
_LETTER_OR_DIGIT_NEXT = re.compile(r"[a-zA-Z](?=\d)|\d(?=[a-zA-Z])")
_SHORT_HUMP = re.compile(r"[a-z](?=[A-Z][a-z]?[A-Z])")


def masked(text: str) -> str:
    """Replace each secret with asterisks, keeping all lines and columns."""
    pieces, done = list[str](), 0
    for start, end in sorted(secrets_in(text)):
        if end > done:
            first = max(start, done)
            pieces += text[done:first], re.sub(r".", "*", text[first:end])
            done = end
    return "".join([*pieces, text[done:]])


def masked_data(data: object) -> object:
    """The JSON form of some data, with every string masked."""
    mask = cache(masked)

    def walk(value: object) -> object:
        if isinstance(value, dict):
            return {walk(key): walk(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(walk, value))
        return mask(value) if isinstance(value, str) else value

    return walk(msgspec.to_builtins(data))


def secrets_in(text: str) -> Iterator[Span]:
    if len(text) < _SHORTEST:
        return
    yield from (found.span() for found in _KEY.finditer(text))
    yield from (found.span(1) for found in _IN_A_URL.finditer(text) if _looks_real(found[1]))
    yield from (found.span(1) for found in _IN_A_HEADER.finditer(text) if _looks_random(found[1]))
    yield from _assigned(text)
    yield from _of_known_forms(text)


def _assigned(text: str) -> Iterator[Span]:
    """Where the name or the syntax leaves doubt, only a value that looks random counts."""
    for found in _ASSIGNED.finditer(text.translate(_LOWER)):
        start, end = found.span("quoted" if found["quoted"] else "bare")
        is_literal = found["quoted"] or found["sign"] in ("=", ">") or _is_yaml(found)
        is_sure = found["sure"] and not found["suffix"] and is_literal
        if (_looks_real if is_sure else _looks_random)(text[start:end]):
            yield start, end


def _is_yaml(found: re.Match[str]) -> bool:
    return found["sign"].startswith(":") and found["end"] != ";" and "." not in found["bare"]


def _of_known_forms(text: str) -> Iterator[Span]:
    for token in _TOKEN.finditer(text):
        if len(token[0]) <= _MAX_TOKEN and re.search(r"\d|[A-Z]{12}|[a-zA-Z]{30}", token[0]):
            for form in _known_forms():
                for found in form.finditer(text, max(0, token.start() - _CONTEXT), token.end()):
                    start = max(found.start(), token.start())
                    if start < found.end() and not _is_within_data(text, start):
                        yield start, found.end()


def _is_within_data(text: str, start: int) -> bool:
    """Any stretch of a long run of Base64, such as an image, may have a key's form by chance."""
    return bool(re.fullmatch(r"[\w+/]{24,}", text[max(0, start - 24) : start + 1]))


@cache
def _known_forms() -> list[re.Pattern[str]]:
    """Only the library's patterns are used: its scanner would ask providers about what it finds."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors = get_mapping_from_secret_type_to_class().values()
    # The library's URL pattern mistakes placeholders for passwords.
    lists = (getattr(d, "denylist", None) for d in detectors if d.__name__ != "BasicAuthDetector")
    forms = [form for each in lists if isinstance(each, list | tuple) for form in each]
    return [*forms, re.compile(_MORE_FORMS)]


def _looks_real(value: str) -> bool:
    """A value without a digit is usually a name, as in `token = "access_token"`."""
    is_mixed = len(value) >= _SHORTEST and re.search(r"\d", value) and not value.isdigit()
    return bool(is_mixed and not _PLACEHOLDER.search(value)) or _looks_random(value)


def _looks_random(value: str) -> bool:
    is_jumbled = len(value) >= _LONG and len(_SHORT_HUMP.findall(value)) > 2
    is_mixed = len(value) >= _SHORTEST and len(_LETTER_OR_DIGIT_NEXT.findall(value)) > 3
    return (is_mixed or is_jumbled) and not _PLACEHOLDER.search(value)

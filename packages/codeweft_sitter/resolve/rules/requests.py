"""The HTTP requests that a call sends, itself or through the repository's own wrappers."""

import re
from collections.abc import Iterator

from codeweft_model import terms as tm
from codeweft_model.endpoints import HTTP, UNKNOWN_PART
from codeweft_sitter.resolve.core.inline_handlers import holds
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.rules.handlers import handlers
from codeweft_sitter.resolve.rules.match import Match, Matcher
from codeweft_sitter.resolve.rules.routes import methods_of
from codeweft_sitter.resolve.rules.values import (
    Code,
    Expression,
    Literal,
    Thing,
    Value,
    span_of,
)

_URL = re.compile(r"/[\w{]|https?://|[\w-]+/[\w/-]*$")
_NAMES_URL = re.compile(
    r"PATH|URL|URI|ROUTE|ENDPOINT|^API|(?i:^(api)?(paths|urls|routes|endpoints)$)"
)
_SENDS = re.compile(
    r"(?i)^_*(get|post|put|patch|del|delete)(json)?$|request$|fetch(er|json)?$|api$"
)
_METHODS = "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"
_MAX_NESTING = 3
_MAX_CALLS = 400  # that are examined for one call of a wrapper

Sent = tuple[str, str]  # a method and a URL


def sent_by(match: Match) -> Iterator[Sent]:
    bases = (match.texts(match.rule.prefix) if match.rule.prefix else []) or [""]
    for url in match.texts(match.rule.key):
        for base in [""] if "://" in url else bases:
            whole = f"{base.rstrip('/')}/{url.lstrip('/')}" if base else url
            if whole.strip(f"/{UNKNOWN_PART}") or whole == "/":
                yield from ((method, whole) for method in methods_of(match))


def described_by(matcher: Matcher, call: Expression, name: str) -> Iterator[Sent]:
    """A generated client passes an object with a `url`, and has a `method` or is named for one."""
    for each in matcher.all(matcher.arguments(call)):
        if isinstance(each, Literal) and not handlers(matcher, matcher.field(each, "handler")):
            methods = [m for m in matcher.all(matcher.field(each, "method")) if isinstance(m, str)]
            for url in matcher.texts(matcher.field(each, "url")):
                verbs = (m.upper() for m in methods or [name] if m.upper() in _METHODS)
                yield from ((verb, UNKNOWN_PART + url) for verb in verbs if url.startswith("/"))


def may_pass_url(file: SourceFile, call: tm.Call, name: str) -> bool:
    """A quick test that spares most calls the search for a wrapper."""
    return any(_spells_url(file, each, _MAX_NESTING) for each in call.arguments) or bool(
        call.arguments and _SENDS.search(name)
    )


def _spells_url(file: SourceFile, index: int, depth: int) -> bool:
    term = file.terms.table[index]
    if type(term) is tm.Named and term.site != tm.NO_SITE:
        return _NAMES_URL.search(file.facts.sites[term.site].name) is not None
    if type(term) is tm.Attribute:
        return bool(_NAMES_URL.search(term.name)) or (
            _spells_url(file, term.of, 0) and type(file.terms.table[term.of]) is not tm.Text
        )
    if type(term) is tm.Text:
        return _URL.match(term.text) is not None
    if type(term) is tm.Joined:
        inner = term.parts
    elif type(term) is tm.Collection:
        inner = term.values if term.keys else ()
    else:
        inner = term.options if type(term) is tm.OneOf else ()
    return depth > 0 and any(_spells_url(file, each, depth - 1) for each in inner)


class Wrappers:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._calls: dict[tuple[SourceFile, int], list[int]] = {}
        self._budget = 0

    def sent_through(self, call: Expression, callees: list[Value], name: str) -> list[Sent]:
        functions = (each for each in callees if isinstance(each, Code) and not each.is_class)
        sent = [each for function in functions for each in self._sent_for(call, function)]
        return sent or list(described_by(self._matcher, call, name))

    def _sent_for(self, call: Expression, callee: Code) -> list[Sent]:
        """The requests of a function that depend on the arguments of this call."""
        self._budget = _MAX_CALLS
        given = list(self._sent_in(callee, self._matcher.entered(call, callee)))
        if not given:
            return []
        self._budget = _MAX_CALLS
        own = set(self._sent_in(callee, Expression(callee.file, tm.UNTRACKED, callee.calls)))
        return [each for each in dict.fromkeys(given) if each not in own]

    def _sent_in(self, callee: Code, body: Expression | None) -> Iterator[Sent]:
        matcher = self._matcher
        function = matcher.function_of(callee)
        if body is None or function is None:
            return
        for index in self._calls_in(callee.file, function):
            self._budget -= 1
            call = body.at(index)
            term = call.term
            if self._budget < 0 or not isinstance(term, tm.Call):
                return
            for inner in matcher.values(call.at(term.callee)):
                if isinstance(inner, Thing):
                    for match in matcher.matches("call", call, inner):
                        yield from sent_by(match) if match.rule.uses == HTTP else ()
                elif isinstance(inner, Code) and not inner.is_class and self._passes_url(call):
                    yield from self._sent_in(inner, matcher.entered(call, inner))

    def _passes_url(self, call: Expression) -> bool:
        given = self._matcher.flattened(map(call.at, getattr(call.term, "arguments", ())), 1)
        return any(isinstance(each, str) and each.strip(UNKNOWN_PART) for each in given)

    def _calls_in(self, file: SourceFile, function: int) -> list[int]:
        """The calls with arguments in a function, and in the functions within it."""
        if (file, function) not in self._calls:
            span = span_of(file.terms.functions[function])
            self._calls[file, function] = [
                index
                for index, term in enumerate(file.terms.table)
                if type(term) is tm.Call and term.arguments and holds(span, term.line, term.column)
            ]
        return self._calls[file, function]

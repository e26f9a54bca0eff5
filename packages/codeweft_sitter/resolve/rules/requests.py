"""The HTTP requests that a call sends, itself or through the repository's own wrappers."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from codeweft_model import terms as tm
from codeweft_model.endpoints import ATTRIBUTE, BY_ATTRIBUTE, HTTP, UNKNOWN_PART, Request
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
)

_URL = re.compile(r"/[\w{]|https?://|[\w-]+/[\w/-]*$")
_NAMES_URL = re.compile(
    r"PATH|URL|URI|ROUTE|ENDPOINT|^API|(?i:^(api)?(paths|urls|routes|endpoints)$)"
)
_ENDS_IN_URL = re.compile(r"(?:^url|Url)$")
_SENDS = re.compile(
    r"(?i)^_*(get|post|put|patch|del|delete)(json)?$|request$|fetch(er|json)?$|api$"
)
_METHODS = "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"
_MAX_NESTING = 3
_MAX_TERMS = 400  # of a wrapper
_MAX_CALLS = 100  # that are examined for one call of a wrapper

Sent = tuple[str, Request]  # with its URL first


def sent_by(match: Match) -> Iterator[Sent]:
    bases = (match.texts(match.rule.prefix) if match.rule.prefix else []) or [""]
    client = "".join(match.texts(match.rule.client)[:1]) if bases == [""] else ""
    selected = match.select(match.rule.key) if isinstance(match.rule.key, str) else []
    for name in _attributes(match.matcher, selected):
        yield from ((BY_ATTRIBUTE + name, Request(method)) for method in methods_of(match))
    for url in match.texts(match.rule.key):
        for base in [""] if "://" in url else bases:
            whole = f"{base.rstrip('/')}/{url.lstrip('/')}" if base else url
            if whole.strip(f"/{UNKNOWN_PART}") or whole == "/":
                yield from ((whole, Request(method, client)) for method in methods_of(match))


def _attributes(matcher: Matcher, values: Iterable[Value]) -> list[str]:
    """The names of the page's attributes that these values were read from."""
    things = (each for each in matcher.all(values) if isinstance(each, Thing))
    return matcher.texts(name for each in things for name in dict(each.fields).get(ATTRIBUTE, ()))


def described_by(matcher: Matcher, call: Expression, name: str) -> Iterator[Sent]:
    """A generated client passes an object with a `url`, and has a `method` or is named for one."""
    written = (
        v for v in matcher.arguments(call) if type(getattr(v, "term", None)) is tm.Collection
    )
    for each in matcher.all(written):
        if isinstance(each, Literal) and not handlers(matcher, matcher.field(each, "handler")):
            methods = [m for m in matcher.all(matcher.field(each, "method")) if isinstance(m, str)]
            for url in matcher.texts(matcher.field(each, "url")):
                verbs = (m.upper() for m in methods or [name] if m.upper() in _METHODS)
                yield from (
                    (UNKNOWN_PART + url, Request(verb)) for verb in verbs if url.startswith("/")
                )


def may_pass_url(file: SourceFile, call: tm.Call, name: str) -> bool:
    """A quick test that spares most calls the search for a wrapper."""
    if any(_spells_url(file, each, _MAX_NESTING) for each in call.arguments):
        return True
    first = file.terms.table[call.arguments[0]] if call.arguments else None
    is_text = type(first) in (tm.Text, tm.Joined, tm.Call, tm.Named) or (
        type(first) is tm.Attribute and _ENDS_IN_URL.search(first.name) is not None
    )
    return is_text and not "".join(call.labels[:1]) and _SENDS.search(name) is not None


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
        self._budget = 0
        self._senders = 0  # how many calls of a library that sends requests were met
        self._silent: set[Code] = set()

    def sent_through(self, call: Expression, callees: list[Value], name: str) -> list[Sent]:
        functions = (each for each in callees if isinstance(each, Code) and not each.is_class)
        bound = (each for function in functions for each in self._bound(call, function))
        sent = [each for function in bound for each in self._sent_for(call, function)]
        return sent or list(described_by(self._matcher, call, name))

    def _bound(self, call: Expression, method: Code) -> list[Code]:
        """A method, with the arguments that its object was made with. None if it never sends."""
        matcher, term = self._matcher, call.term
        callee = call.at(term.callee).term if isinstance(term, tm.Call) else None
        if method in self._silent:
            return []
        for owner in matcher.values(call.at(callee.of)) if isinstance(callee, tm.Attribute) else ():
            if isinstance(owner, Thing) and owner.made:
                for made in matcher.field(owner, method.file.language.protocols.construct):
                    function = matcher.function_of(made) if isinstance(made, Code) else None
                    if function is not None and getattr(made, "file", None) is method.file:
                        return [replace(method, calls=((function, owner.made),))]
        return [method]

    def _sent_for(self, call: Expression, callee: Code) -> list[Sent]:
        """The requests of a function that depend on the arguments of this call."""
        self._budget, self._senders = _MAX_CALLS, 0
        given = list(self._sent_in(callee, self._matcher.entered(call, callee)))
        if not self._senders:
            self._silent.add(replace(callee, calls=()))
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
        for index in _calls_given_parameters(callee.file, function):
            self._budget -= 1
            call = body.at(index)
            term = call.term
            if self._budget < 0 or not isinstance(term, tm.Call):
                return
            for inner in matcher.values(call.at(term.callee)):
                if isinstance(inner, Thing):
                    for match in matcher.matches("call", call, inner):
                        self._senders += match.rule.uses == HTTP
                        yield from sent_by(match) if match.rule.uses == HTTP else ()
                elif isinstance(inner, Code) and not inner.is_class and self._passes_url(call):
                    yield from self._sent_in(inner, matcher.entered(call, inner))

    def _passes_url(self, call: Expression) -> bool:
        given = self._matcher.flattened(map(call.at, getattr(call.term, "arguments", ())), 1)
        has_text = any(isinstance(each, str) and each.strip(UNKNOWN_PART) for each in given)
        return has_text or bool(_attributes(self._matcher, given))


def _calls_given_parameters(file: SourceFile, function: int) -> list[int]:
    given = file.made_of_parameters.get(function, [])[:_MAX_TERMS]
    calls, held = ((index, file.terms.table[index]) for index in given), set(given)
    return [i for i, term in calls if type(term) is tm.Call and not held.isdisjoint(term.arguments)]

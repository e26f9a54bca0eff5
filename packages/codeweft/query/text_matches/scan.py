"""Find the lines that contain a name and are not known references.

The full-text index selects passages, and a scan finds the lines. In code, a bare name is a local or
a known reference, so only strings, members, keyword arguments, symbols and calls count. In other
files, any whole word counts.
"""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import Literal, NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.search.query_text import words_of
from codeweft.query.search.ranking import PROSE
from codeweft.query.source_text import Texts
from codeweft.query.text_matches.terms import Term, other_spellings
from codeweft.store.graph.records import Node
from codeweft.store.search.plain_text import PlainText
from codeweft.store.search.reader import Excerpt, TextIndex
from codeweft.workspace.discovery.plain_text import is_doc
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS

FileCategory = Literal["code", "text", "test", "doc"]
_CATEGORIES: tuple[FileCategory, ...] = ("code", "text", "test", "doc")  # the most important first

_MAX_EXCERPTS = 400  # per name; beyond this, the owner must appear nearby

_CALL_LINES = 8  # how far above a keyword its call may start
_BESIDE = 120  # characters

_STRING = re.compile(
    r'''""".*?"""|\'\'\'.*?\'\'\'|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\'''', re.DOTALL
)
_AFTER_RECEIVER = re.compile(r"(?:(?<!\.)\.|->|::)$")
_AFTER_SEPARATOR = re.compile(r"(?:^|[(,{]|__)\s*$")
_BEFORE_VALUE = re.compile(r"(?:__\w+)?(?:=(?!=)|:(?![:=]))")
# How templates use a name: as a member, a filter, a tag or a function.
_IN_EXPRESSION = re.compile(
    r"(?:[\w)\]$ ({?!]\.|\| ?|\{[{%][-~]?\s*[#^]?(?:(?:if|unless|each|with) )?|\$\{)$"
)
_AFTER_SYMBOL_COLON = re.compile(r"[\s(,\[]:$")
_DECLARES = re.compile(r"\b(?:def|fn|fun|func|function)\b[^(]*\($")  # parameters follow


class TextMatch(NamedTuple):
    path: str
    line: int
    name: str
    category: FileCategory
    within: Node | None  # None in a file that has no symbols
    is_likely: bool  # False if only a common name matches
    may_be_use: bool = True  # False if it is probably something else, such as a local variable

    @property
    def is_outside_tests_and_docs(self) -> bool:
        return self.category in ("code", "text")


class ScanResult(NamedTuple):
    matches: list[TextMatch]  # sources first, and docs last
    is_complete: bool  # a name may be too common for all the code to be scanned
    has_dropped_lines: bool  # an unresolved line outside tests and docs has the name, but no match


class TextScanner:
    def __init__(self, context: QueryContext, texts: Texts | None = None) -> None:
        self._graph = context.graph
        self._context = context
        self._texts = texts or Texts(context)
        self._code: dict[str, _Code] = {}

    def find(self, term: Term, in_code: bool = True) -> ScanResult:
        """Without `in_code`, only the files that have no symbols are searched, which is quick."""
        found = list(self._in_plain_text(term))
        index = TextIndex(self._graph)
        excerpts = index.excerpts(term.phrase, (), _MAX_EXCERPTS + 1) if in_code else []
        is_complete = len(excerpts) <= _MAX_EXCERPTS or not term.is_common
        if len(excerpts) > _MAX_EXCERPTS:
            beside, limit = ((), -1) if is_complete else (term.owners, _MAX_EXCERPTS)
            excerpts = index.excerpts(term.phrase, beside, limit)
        numbers: dict[str, set[int]] = defaultdict(set)
        for excerpt in excerpts:
            for number, _ in _matching_lines(term, excerpt):
                numbers[excerpt.path].add(number)
        files = self._graph.files_at(numbers)
        docs = (
            each for each in excerpts if each.path in files and files[each.path].family == PROSE
        )
        found += _in_text(term, docs, "doc")
        for path, file in files.items():
            if file.family != PROSE:
                found += self._in_code(term, file, numbers[path])
        found.sort(key=lambda each: (_CATEGORIES.index(each.category), each.path, each.line))
        matches = [m for m in found if m.may_be_use and (m.is_likely or not term.needs_owner)]
        dropped = {*found}.difference(matches)
        return ScanResult(matches, is_complete, any(m.is_outside_tests_and_docs for m in dropped))

    def is_call_open(self, path: str, first: int, line: int) -> bool:
        """Whether a parenthesis that opens on the `first` line is still open at a later one."""
        code = self._texts.at(path).code[first - 1 : line - 1]
        return all(n > 0 for n in accumulate(each.count("(") - each.count(")") for each in code))

    def _in_plain_text(self, term: Term) -> Iterator[TextMatch]:
        index = PlainText(self._graph)
        yield from _in_text(term, index.excerpts(term.phrase))
        for spelling, paths in other_spellings(self._context, term):
            excerpts = index.excerpts(spelling.phrase)
            wanted = (e for e in excerpts if paths.search(e.path) and not is_doc(e.path))
            yield from _in_text(spelling, wanted)

    def _in_code(self, term: Term, file: Node, numbers: set[int]) -> Iterator[TextMatch]:
        symbols = self._graph.in_file(file)
        if not (numbers := numbers - self._known_lines(term, file, symbols, numbers)):
            return
        if file.role == "vendored":
            line = min(numbers)
            yield TextMatch(file.id, line, term.name, "code", file, False, may_be_use=False)
            return
        if file.id not in self._code:
            self._code[file.id] = _Code(self._texts.of(file).code)
        code = self._code[file.id]
        # Whether an unresolved site may mean a common name is decided by `possible_users`.
        sites = self._graph.open_sites_in(file) if term.symbol and term.is_common else ()
        unresolved = {site.line for site in sites if site.name == term.name}
        for number in filter(partial(code.mentions, term), numbers):
            verdicts = [] if number in unresolved else list(code.verdicts(term, number, file))
            around = (s for s in symbols if number in s.span and s.kind not in DATA_KINDS)
            within = min(around, key=lambda s: len(s.span), default=file) if verdicts else file
            category: FileCategory = "test" if file.role == "test" or within.is_test else "code"
            yield TextMatch(
                file.id, number, term.name, category, within, any(verdicts), bool(verdicts)
            )

    def _known_lines(
        self, term: Term, file: Node, symbols: list[Node], lines: set[int]
    ) -> set[int | None]:
        """Those of the `lines` on which the graph already resolves the name."""
        links = self._graph.links_on(file, lines)
        known: set[int | None] = {link.line for link in links if link.kind == "imports"}
        if not term.symbol:
            return known | {symbol.line for symbol in symbols if symbol.kind == "route"}
        # A library may return an instance of the repository's type, as an ORM query does.
        may_be_ours = bool(term.symbol.owner) and not term.is_common
        targets = self._graph.nodes(link.target for link in links).values()
        named = {
            n.number for n in targets if n.name == term.name and not (n.is_external and may_be_ours)
        }
        known |= {link.line for link in links if link.target in named}
        return known | {symbol.line for symbol in symbols if symbol.name == term.name}


class _Code:
    """A source's lines without comments, and where its strings are."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        self._bounds = [at for found in _STRING.finditer("\n".join(lines)) for at in found.span()]

    def mentions(self, term: Term, number: int) -> bool:
        return any(map(term.pattern.search, self._lines[number - 1 : number]))

    def verdicts(self, term: Term, number: int, file: Node) -> Iterator[bool]:
        """For each match on a line that could be a use, whether it is likely to be one."""
        for match in term.pattern.finditer("".join(self._lines[number - 1 : number])):
            before, after = _around(match)
            offset = self._offsets[number - 1] + match.start()
            is_quoted = bisect_right(self._bounds, offset) % 2 == 1
            if not term.symbol:
                is_variable = term.name.isupper() and before.endswith(".")  # as in `env.API_URL`
                yield from [True] * (is_quoted or is_variable)
                continue
            is_distinctive = not (term.is_common or term.needs_owner)
            is_field = term.symbol.kind in DATA_KINDS and bool(term.symbol.owner)
            is_foreign = file.family != term.symbol.family
            if is_foreign and term.is_common and not _follows_owner(term, before):
                continue
            if is_quoted:
                is_name = before[-1:] in "\"'`" and after[:1] in "\"'`"
                if is_distinctive or _follows_owner(term, before):
                    yield True
                elif is_name or _AFTER_RECEIVER.search(before):
                    yield False
            elif term.needs_owner or (is_foreign and not is_field):
                continue
            elif _AFTER_RECEIVER.search(before):
                yield is_distinctive or _follows_owner(term, before)
            elif is_field and _AFTER_SEPARATOR.search(before) and _BEFORE_VALUE.match(after):
                above = self._lines[max(0, number - 1 - _CALL_LINES) : number - 1]
                call = _open_call("\n".join([*above, before]))
                if call and not _DECLARES.search(call):
                    yield is_distinctive or not {*re.findall(r"\w+", call)}.isdisjoint(term.owners)
            elif is_distinctive and (term.may_be_bare or _may_call(term.symbol, before, after)):
                yield True


def _may_call(symbol: Node, before: str, after: str) -> bool:
    """Whether a bare name is called, as in a macro's body, or is a symbol such as `:save_all`."""
    is_call_or_symbol = after.startswith("(") or bool(_AFTER_SYMBOL_COLON.search(before))
    return is_call_or_symbol and symbol.kind in CALLABLE_KINDS


def _open_call(code: str) -> str:
    """The text before the innermost unclosed bracket, on that bracket's line."""
    depth = 0
    for at in reversed(range(len(code))):
        depth += (code[at] in ")]}") - (code[at] in "([{")
        if depth < 0:
            return code[: at + 1].rpartition("\n")[2]
    return ""


def _in_text(
    term: Term, excerpts: Iterable[Excerpt], category: FileCategory = "text"
) -> Iterator[TextMatch]:
    for excerpt in excerpts:
        own: FileCategory = "doc" if is_doc(excerpt.path) else category
        has_rival = posixpath.splitext(excerpt.path)[0] in term.rivals
        is_catalog = excerpt.path.endswith((".po", ".pot"))  # its comments are copied from the code
        for number, line in _matching_lines(term, excerpt):
            if is_catalog and line.startswith("#"):
                continue
            every = term.pattern.finditer(line)
            matches = (m for m in every if not has_rival or line[: m.start()].endswith("."))
            verdicts = [v for m in matches for v in _text_verdict(term, m, own)]
            yield TextMatch(
                excerpt.path, number, term.name, own, None, any(verdicts), bool(verdicts)
            )


def _text_verdict(term: Term, match: re.Match[str], category: FileCategory) -> Iterator[bool]:
    before, after = _around(match)
    if not (term.is_common or term.needs_owner) or _follows_owner(term, before):
        yield True
    elif category == "text" and not after.startswith("-"):
        if after.startswith("(") and term.symbol and term.symbol.kind in DATA_KINDS:
            return
        is_member = before.endswith(".")
        fits = term.symbol is not None and is_member == bool(term.symbol.owner)
        if _IN_EXPRESSION.search(before) or after.startswith("("):
            yield fits and term.is_unique and not term.needs_owner
        elif before[-1:] in ("'", '"') and after[:1] == before[-1]:
            yield False


def _matching_lines(term: Term, excerpt: Excerpt) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(excerpt.text.split("\n"), excerpt.line):
        if term.phrase in line and term.pattern.search(line):  # the first test is much quicker
            yield number, line


def _around(match: re.Match[str]) -> tuple[str, str]:
    line, (start, end) = match.string, match.span()
    return line[max(0, start - _BESIDE) : start], line[end : end + _BESIDE]


def _follows_owner(term: Term, before: str) -> bool:
    """A variable is often named after its type, as in `check.name` or `old_check.name`."""
    receiver = re.search(r"(\w+)(?:\.|::?|->|#|__)$", before)
    words = words_of(receiver[1]) if receiver else []
    return any(words[-len(owner) :] == owner for owner in map(words_of, term.owners))

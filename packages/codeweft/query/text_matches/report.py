"""Reporting text matches, and the files that could not be searched, in a reply."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from codeweft.query.context import QueryContext, abbreviated
from codeweft.query.records import Next, Possible, cite
from codeweft.query.search.query_text import words_of
from codeweft.query.source_text import Texts
from codeweft.query.text_matches.scan import TextMatch, TextScanner
from codeweft.query.text_matches.skipped_files import has_unindexed_text, note_unread
from codeweft.query.text_matches.terms import Term
from codeweft.store.graph.records import Node

IN_DOCS = "docs mention"

_MAX_FILES = {"code": 30, "text": 30, "test": 10, "doc": 3}  # files listed for one name
_MAX_NAMES = 200
_CALL_LINES = 6
# Up to this many doubtful lines are listed, which costs less than a grep for them.
_FEW_OF_A_WORD, _FEW_OF_A_LONG_NAME = 5, 20


class UnprovenUses:
    """The text matches of some names. Whatever is left out is counted in the audit."""

    def __init__(
        self,
        context: QueryContext,
        terms: Iterable[Term | None],
        listed: Collection[tuple[str, int]],
        texts: Texts | None = None,
    ) -> None:
        """`listed` are the lines that the reply has already."""
        self._context = context
        self.matches: list[TextMatch] = []
        self.warning: Next | None = None  # set if there may be more matches
        self._has_dropped_lines = False
        wanted = [term for term in terms if term]
        if not wanted:
            return
        if context.snapshot:
            context.notes.append("uses in templates and strings are only found in a checkout")
            return
        scanner = TextScanner(context, texts)
        if len(wanted) > _MAX_NAMES:
            context.cut(
                "names not searched for in text", len(wanted) - _MAX_NAMES, "compare a smaller diff"
            )
            self.warning = Next(
                "answer", "not every name was searched for in templates and strings"
            )
        by_name: dict[str, list[Term]] = defaultdict(list)
        for term in wanted[:_MAX_NAMES]:
            by_name[term.name].append(term)
        for namesakes in by_name.values():
            self._add(scanner, namesakes, listed)
        self._note_unread(wanted[:_MAX_NAMES])

    def possible(self) -> list[Possible]:
        shown, left = self._within_limits()
        where = " in docs" * all(each.category == "doc" for each in left)
        self._context.cut(f"lines that mention it{where}", len(left), "grep for them")
        return list(dict.fromkeys(map(_as_possible, shown)))

    def is_exhaustive(self) -> bool:
        """Whether a text search could add nothing to `possible`, outside tests and docs."""
        context = self._context
        if context.snapshot or context.is_partial or self.warning or self._has_dropped_lines:
            return False
        _, left = self._within_limits()
        return not (
            any(each.is_outside_tests_and_docs for each in left) or has_unindexed_text(context)
        )

    def tests(self) -> list[Node]:
        return [each.within for each in self.matches if each.category == "test" and each.within]

    def hiding_tests(self) -> list[str]:
        """The files through which a test may reach the names without a known edge."""
        return [each.path for each in self.matches if each.is_outside_tests_and_docs]

    def step(self) -> Next | None:
        """A warning for `next`, or None if the known uses appear to be complete."""
        if any(each.category != "doc" for each in self.matches):
            return Next("answer", "the possible sites are unproven; read them to be complete")
        if self.matches and not self.warning:
            return Next("answer", "beyond what is proven, only docs mention the name")
        return self.warning

    def _within_limits(self) -> tuple[list[TextMatch], set[TextMatch]]:
        """The matches to list, and those in the files beyond `_MAX_FILES`."""
        groups: dict[tuple[str, str], list[TextMatch]] = {}
        for each in self.matches:
            groups.setdefault((each.name, each.category), []).append(each)
        shown: list[TextMatch] = []
        for (_, category), group in sorted(groups.items(), key=lambda pair: pair[0][1] == "doc"):
            files = [*dict.fromkeys(each.path for each in group)]
            kept = files[: _MAX_FILES[category]]
            shown += (each for each in group if each.path in kept)
        return shown, {*self.matches}.difference(shown)

    def _add(
        self, scanner: TextScanner, terms: list[Term], listed: Collection[tuple[str, int]]
    ) -> None:
        """Add the matches of one name. There is one term for each owner that had the name."""
        name, found = terms[0].name, [scanner.find(term) for term in terms]
        self._has_dropped_lines |= any(
            each.has_dropped_lines or not each.is_complete for each in found
        )
        every = sorted((s for each in found for s in each.matches), key=lambda s: not s.is_likely)
        lines: dict[tuple[str, int], TextMatch] = {}
        for each in every:
            lines.setdefault((each.path, each.line), each)
        known = {*listed, *(() if terms[0].symbol else _in_listed_calls(scanner, lines, listed))}
        new = [each for line, each in lines.items() if line not in known]
        unlikely = sum(not each.is_likely for each in new)
        is_complete = all(f.is_complete or t.needs_owner for f, t in zip(found, terms, strict=True))
        if len(words_of(name)) > 1:
            most = _FEW_OF_A_LONG_NAME
        else:
            most = _FEW_OF_A_WORD * terms[0].is_unique
        if is_complete and unlikely <= most:
            self.matches += new
            return
        self.matches += (each for each in new if each.is_likely)
        count = unlikely if is_complete else None
        self._context.cut(f"lines that may mean another `{name}`", count, "grep for them")
        reason = f"`{name}` is too common a name to rule out uses in templates and strings"
        self.warning = self.warning or Next("answer", reason)

    def _note_unread(self, terms: list[Term]) -> None:
        self._context.note_skipped(each.path for each in self.matches)
        if note_unread(self._context, terms):
            self.warning = Next("answer", "the files that the audit names may hold more uses")


def _in_listed_calls(
    scanner: TextScanner,
    matches: Mapping[tuple[str, int], TextMatch],
    listed: Collection[tuple[str, int]],
) -> Iterator[tuple[str, int]]:
    """A call is listed by its first line, and its URL or key may stand on a later one."""
    for (path, line), match in matches.items():
        for above in range(line - 1, line - _CALL_LINES, -1):
            if (path, above) in matches or not (match.within and above in match.within.span):
                break
            if (path, above) in listed and scanner.is_call_open(path, above, line):
                yield path, line
                break


def note_hidden_tests(context: QueryContext, paths: Iterable[str]) -> bool:
    """Note files through which more tests may reach the code. Return whether there are any."""
    if through := list(dict.fromkeys(paths)):
        context.notes.append(
            f"more tests may reach it through {abbreviated(through)}, so run them all"
        )
    return bool(through)


def _as_possible(each: TextMatch) -> Possible:
    reason = f"{IN_DOCS} {each.name}" if each.category == "doc" else f"mentions {each.name}"
    within = cite(each.within).label if each.within else each.path
    return Possible(each.path, each.line, within, reason, test=each.category == "test")

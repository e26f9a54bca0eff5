"""The code that uses a hit in a file with no symbols: a message, a setting or a template."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from codeweft.query.context import QueryContext
from codeweft.query.records import Possible, cite
from codeweft.query.search.plain_text import is_key
from codeweft.query.source_text import Texts
from codeweft.query.text_matches.scan import TextMatch, TextScanner
from codeweft.query.text_matches.terms import Term, key_term, path_term, quoted_term
from codeweft.workspace.discovery.plain_text import is_doc

_MAX_USERS = 3
_MAX_HOPS = 2  # from a message to a template, and from that to the code
# The key of a line in JSON, YAML, TOML, a properties or `.env` file, or a gettext catalog.
_KEY = re.compile(r"""(?:msgid "(.+)"|(?:- |export )?["']?([\w.-]+)["']?\s*[:=])""")


def text_users(context: QueryContext, texts: Texts, path: str, line: str) -> list[Possible]:
    """The lines that spell the line's key or, if none does, the file's name."""
    scanner, found = TextScanner(context, texts), list[TextMatch]()
    for _ in range(0 if is_doc(path) else _MAX_HOPS):
        matches = _uses(scanner, _key_terms(line), path) or _uses(scanner, _file_terms(path), path)
        found += matches
        if not matches or matches[0].within:
            break
        del found[1:]
        path, line = matches[0].path, ""
    return [
        Possible(
            each.path,
            each.line,
            cite(each.within).label if each.within else each.path,
            f"mentions {each.name}",
        )
        for each in found[:_MAX_USERS]
    ]


def _key_terms(line: str) -> Iterator[Term]:
    if key := _KEY.match(line):
        name = key[1] or key[2]
        yield key_term(name) if is_key(name) else _word_term(name)


def _file_terms(path: str) -> Iterator[Term]:
    """Code names a template by its path, or by its name with no extension."""
    if term := path_term(path):
        yield term._replace(phrase=term.name)
        if is_key(stem := posixpath.splitext(term.name)[0]):
            yield quoted_term(stem)


def _word_term(word: str) -> Term:
    """The scan for a common word stops early."""
    return quoted_term(word)._replace(is_common=True)


def _uses(scanner: TextScanner, terms: Iterable[Term], path: str) -> list[TextMatch]:
    """Files of the same type are left out, since they are mostly other translations."""
    ending = posixpath.splitext(path)[1]
    return [
        each
        for term in terms
        for each in scanner.find(term).matches
        if each.category == "code"
        or (each.category == "text" and posixpath.splitext(each.path)[1] != ending)
    ]

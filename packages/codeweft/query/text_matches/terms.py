"""Search terms that match a symbol, a file, a route or a key in text."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.search.query_text import words_of
from codeweft.query.search.ranking import PROSE
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS

CONFIG_FILE = re.compile(r"\.(?:properties|ya?ml|toml|ini|cfg|conf)$|(?:^|/)\.env[^/]*$")

_MAX_NAMESAKES = 2  # a name with more is common, however long it is

# A double underscore joins the steps of a lookup, as in `owner__name__gt`.
_START, _END = r"(?:(?<!\w)|(?<=[^\W_]__))", r"(?:(?!\w)|(?=__[^\W_]))"
_ACCESSOR = re.compile(r"(?:get|set|is|has)([A-Z])(\w*)")
# The files that are never named like a module.
_NOT_DOTTED = re.compile(r"\.(?:html?|s?css|svg|png|jpe?g|md|txt|json|xml|ya?ml|toml|sql)$")
_ANY_FILE = re.compile("")
_PAGE = re.compile(r"(?:^|/)(?:app|routes)/(.+)/\+?(?:route|page|server)\.\w+$")
_PARAMETER = re.compile(r"\{[^}]*\}|<[^>]*>|\[[^]]*\]|(?<!\w):\w+|\*\w*|\([^)]*\)")


class Term(NamedTuple):
    """What to look for."""

    name: str
    phrase: str  # text that every match has
    pattern: re.Pattern[str]
    symbol: Node | None = None  # None for a path or a key, which code can only hold in a string
    owners: tuple[str, ...] = ()  # its type or module, which distinguishes it from namesakes
    is_common: bool = False  # if so, a match without an owner is weak evidence
    is_unique: bool = False  # nothing else in the repository has its name
    needs_owner: bool = False
    # The files that declare a namesake, without their extensions. A template beside one means that.
    rivals: frozenset[str] = frozenset()
    may_be_bare: bool = False  # a name alone counts too, as in syntax that makes no reference


def name_term(home: QueryContext, node: Node, now: QueryContext | None = None) -> Term | None:
    """The term for a symbol of `home`, to search for in `now`. None if text cannot name it."""
    if node.kind == "route":
        return url_term(route_path(node))
    if node.kind == "file":
        return path_term(node.id)
    parent = home.node(node.parent) if node.parent else None
    if node.kind == "constructor" or node.is_implicit or not parent or not words_of(node.name):
        return None
    if parent.kind in CALLABLE_KINDS or node.family == PROSE:
        return None
    named = (now or home).graph.named(node.name)
    namesakes = {n.id for n in named if n.name == node.name and n.role == "source"} - {node.id}
    owners = (node.owner.rpartition(".")[2],) if node.owner else _module_names(node.path or "")
    is_common = len(words_of(node.name)) == 1 or len(namesakes) > _MAX_NAMESAKES
    pattern = re.compile(_START + re.escape(node.name) + _END)
    paths = {n.path or "" for n in named if n.id in namesakes} - {node.path}
    rivals = frozenset(posixpath.splitext(path or "")[0] for path in paths)
    return Term(
        node.name, node.name, pattern, node, owners, is_common, not namesakes, rivals=rivals
    )


def other_spellings(context: QueryContext, term: Term) -> Iterator[tuple[Term, re.Pattern[str]]]:
    """How frameworks spell a member outside code, each with the paths in which it counts.

    A template reads `getUnitPrice()` as `.unitPrice`. A config file sets it as `unit-price` or
    `UNIT_PRICE`.
    """
    node = term.symbol
    if not (node and node.owner):
        return
    name = node.name
    if accessor := _ACCESSOR.fullmatch(name):
        name = accessor[1].lower() + accessor[2]
        others = (n for n in context.graph.named(name) if n.name == name and n.role == "source")
        is_unique = term.is_unique and all(other.owner == node.owner for other in others)
        is_common = term.is_common or len(words_of(name)) == 1
        pattern = re.compile(rf"(?:(?<=\.)|(?<=[*$]\{{)){re.escape(name)}(?![\w(-])")
        spelling = term._replace(phrase=name, pattern=pattern)
        yield spelling._replace(is_common=is_common, is_unique=is_unique), _ANY_FILE
    words = words_of(name)
    if len(words) > 1 and (node.kind in DATA_KINDS or node.name.startswith("set")):
        for key in dict.fromkeys(("-".join(words), "_".join(words), "_".join(words).upper())):
            if key != node.name:
                pattern = re.compile(rf"(?<![a-zA-Z0-9-]){re.escape(key)}(?=\s*[:=])")
                yield term._replace(phrase=key, pattern=pattern), CONFIG_FILE


def path_term(path: str) -> Term | None:
    """Match a file with its folder, as `front/base.html` or `lib.mail`, or alone in quotes."""
    folder, name = posixpath.split(path)
    stem, above = posixpath.splitext(name)[0], re.escape(posixpath.basename(folder))
    forms = [rf"""(?:(?<=["'`\s=])|^)(?:\./)?{re.escape(name)}"""]
    forms += [rf"{above}/{re.escape(name)}"] * bool(folder)
    forms += [rf"{above}\.{re.escape(stem)}"] * bool(folder and not _NOT_DOTTED.search(name))
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(forms)})(?![\w-])")
    return Term(name, stem, pattern) if words_of(stem) else None


def key_term(key: str) -> Term:
    """The term for a key. A one-word key matches only inside a template expression's braces."""
    whole = rf"(?<![\w-]){re.escape(key)}(?![\w-])"
    in_braces = rf"""\{{[{{%][^}}]{{0,200}}?(?<![."']){whole}"""
    return Term(key, key, re.compile(whole if len(words_of(key)) > 1 else in_braces))


def quoted_term(key: str) -> Term:
    return Term(key, key, re.compile(rf"""(?<=["']){re.escape(key)}(?=["'])"""))


def route_path(route: Node) -> str:
    return route.name.rpartition(" ")[2]


def page_path(file: str) -> str:
    """The end of the URL that a file serves under file-based routing, or else ""."""
    page = _PAGE.search(file)
    steps = [step for step in page[1].split("/") if step[0] not in "(@"] if page else []
    return "".join(f"/{step}" for step in steps[-2:])


def url_shape(path: str) -> str:
    """A route's path, with `{}` for each parameter."""
    return _PARAMETER.sub("{}", path).strip("/^$")


def url_term(path: str) -> Term | None:
    """The term for a route. It allows any prefix, and any value for a parameter."""
    parts = url_shape(path).split("{}")
    phrase = max(parts, key=lambda part: len("".join(words_of(part))))
    steps = r"[^/\n]{1,80}?".join(map(re.escape, parts))
    pattern = re.compile(rf"(?<!<)/{steps}/?(?![\w/.-])")
    return Term(path, phrase, pattern) if words_of(phrase) else None


def _module_names(path: str) -> tuple[str, ...]:
    folder, name = posixpath.split(path)
    names = posixpath.splitext(name)[0], posixpath.basename(folder)
    return tuple(name for name in names if words_of(name))

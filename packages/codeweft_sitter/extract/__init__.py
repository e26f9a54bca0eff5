"""Extraction: a pure function from a file's path and text to its facts."""

from codeweft_model.facts import Facts, FileRole
from codeweft_sitter.extract.bindings import Binder
from codeweft_sitter.extract.captures import Captures, children
from codeweft_sitter.extract.describe import Describer
from codeweft_sitter.extract.lowering import Lowering
from codeweft_sitter.extract.parsing import parse
from codeweft_sitter.extract.scopes import Scopes
from codeweft_sitter.extract.sites import SiteFinder
from codeweft_sitter.extract.symbols import Drafter
from codeweft_sitter.language import Language
from codeweft_sitter.recursion import allow_deep_recursion


def extract(path: str, text: str, language: Language, role: FileRole = "source") -> Facts:
    allow_deep_recursion()
    source = text.encode("utf-8", "replace")
    root = parse(source, language.grammar).root_node
    captures = Captures(source, root, language)
    scopes = Scopes(captures)
    binder = Binder(captures, scopes)
    binder.bind_all()
    drafter = Drafter(captures, scopes)
    drafter.draft_all(binder.strays)
    describer = Describer(captures, drafter.drafts, role)
    lowering = Lowering(captures, scopes)
    name = path.rpartition("/")[2]
    sites = SiteFinder(lowering, describer, name in language.facades).sites()
    return Facts(
        language.name,
        symbols=[describer.file(name), *map(describer.symbol, drafter.drafts)],
        namespaces=lowering.definitions.namespaces(),
        expressions=lowering.table.expressions,
        sites=sites,
        package=next((captures.text(m.node) for m in captures.in_order("note.package")), ""),
        listed=_listed_names(captures),
        has_errors=root.has_error,
    )


def _listed_names(captures: Captures) -> list[str] | None:
    """What a list such as `__all__` holds, if it is written once and holds only strings."""
    lists = captures.in_order("note.listed")
    if len(lists) != 1 or not (value := lists[0].part("value")):
        return None
    items = children(value)
    if any(item.type not in captures.language.literals for item in items):
        return None
    return [captures.text(item).strip("'\"") for item in items]

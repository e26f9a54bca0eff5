"""The declarations of one symbol: its prototype, and its definition for each platform."""

import posixpath

from codeweft.query.context import QueryContext
from codeweft.store.graph.records import Node
from codeweft_sitter.language import source_language


def variant_key(node: Node) -> tuple[str, str, str | None]:
    """Equal for the declarations of one symbol on several platforms."""
    from codeweft_sitter.resolve.modules import strategy_of

    path = node.path or ""
    language = source_language(path)
    shares_names = language and strategy_of(language).folders_share_names
    return (
        posixpath.dirname(path) if shares_names else path,
        node.owner,
        node.kind if node.owner else None,
    )


def other_definitions(context: QueryContext, node: Node) -> list[Node]:
    """What must change together with a symbol. Its overloads and overrides are other symbols."""
    graph = context.graph
    namesakes = [n for n in graph.named(node.name) if n.name == node.name and n != node and n.path]
    namesakes = [each for each in namesakes if each.owner == node.owner]
    if not (namesakes and node.path) or node.kind in ("file", "route", "section"):
        return []
    sources = context.nodes(e.source for e in graph.links_to([node.number], ["dispatches"]))
    prototypes = {each.number for each in (node, *sources) if each.is_prototype}
    joined = prototypes | {link.target for link in graph.links_from(prototypes, ["dispatches"])}
    language = source_language(node.path)
    has_overloads = bool(language and language.overloads)
    return [
        each
        for each in namesakes
        if each.number in joined
        or (
            variant_key(each) == variant_key(node)
            and not (has_overloads and each.signature != node.signature)
        )
    ]

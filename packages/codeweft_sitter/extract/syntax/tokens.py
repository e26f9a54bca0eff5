"""What a grammar says of single names."""

from collections.abc import Iterable, Iterator

from codeweft_model.positions import Position
from codeweft_sitter.extract.syntax.parsing import grammar, parse
from codeweft_sitter.language import Language


def is_keyword(word: str, language: Language) -> bool:
    """Keywords that are reserved only in some places count too."""
    return bool(language.grammar) and bool(grammar(language.grammar).id_for_node_kind(word, False))


def shorthands(text: str, language: Language, places: Iterable[Position]) -> Iterator[Position]:
    """The places where one name is both a key and its value, as in `{ total }`."""
    lines, root = text.split("\n"), parse(text.encode(), language)[1].root_node
    for place in places:
        point = place.line - 1, len(lines[place.line - 1][: place.column - 1].encode())
        node = root.named_descendant_for_point_range(point, (point[0], point[1] + 1))
        if node and any("shorthand" in each.type for each in (node, node.parent) if each):
            yield place

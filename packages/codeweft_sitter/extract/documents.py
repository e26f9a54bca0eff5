"""The facts of a document: one section per heading, up to the next of equal or higher rank."""

from collections.abc import Iterator
from typing import NamedTuple

from codeweft_model.facts import TOP_LEVEL, Facts, FileRole, Namespace, Symbol
from codeweft_model.graph import FILE_KEY
from codeweft_model.positions import column_from_bytes
from codeweft_sitter.extract.lower.expression_table import ExpressionTable
from codeweft_sitter.extract.symbols.doc_comments import doc_line, title_line
from codeweft_sitter.extract.symbols.ids import Ids
from codeweft_sitter.extract.syntax.captures import Captures
from codeweft_sitter.extract.syntax.parsing import parse
from codeweft_sitter.language import Language

_DOC_LINES = 8


class _Heading(NamedTuple):
    level: int
    title: str
    line: int
    column: int
    first_line: int
    last_line: int


def document_facts(path: str, text: str, language: Language, role: FileRole) -> Facts:
    lines = text.removesuffix("\n").split("\n")
    headings = list(_headings(text, language)) if language.grammar else []
    name, ids = path.rpartition("/")[2], Ids()
    title = headings[0].title if headings else ""
    symbols = [Symbol(FILE_KEY, FILE_KEY, "file", name, "", 1, 1, 1, len(lines), "", title)]
    around = [(0, FILE_KEY)]
    stops = [each.first_line - 1 for each in headings[1:]] + [len(lines)]
    for heading, end, stop in zip(headings, _ends(headings, len(lines)), stops, strict=False):
        while around[-1][0] >= heading.level:
            around.pop()
        qualified, key = ids.unique(heading.title)
        doc = doc_line(lines[heading.last_line : min(stop, heading.last_line + _DOC_LINES)])
        place = heading.line, heading.column, heading.first_line, end
        symbols.append(
            Symbol(key, around[-1][1], "section", heading.title, qualified, *place, "", doc)
        )
        around.append((heading.level, key))
    return Facts(
        language.name,
        symbols,
        {TOP_LEVEL: Namespace("", None, {})},
        ExpressionTable().expressions,
        role=role,
    )


def _headings(text: str, language: Language) -> Iterator[_Heading]:
    """Where a pattern gives no level, each new style of heading is one level deeper."""
    source, tree = parse(text.encode("utf-8", "replace"), language)
    captures, styles = Captures(source, tree.root_node, language), dict[object, int]()
    for match in captures.in_order("note.heading"):
        name, whole = match["name"], match.node
        if style := match.part("style"):
            look = captures.text(style)[0], whole.start_point.row < name.start_point.row
            level = styles.setdefault(look, len(styles) + 1)
        else:
            level = int(match.rule.settings["level"] or 1)
        row, offset = name.start_point
        column = column_from_bytes(source, name.start_byte, offset)
        last = whole.end_point.row + (whole.end_point.column > 0)
        if title := title_line(captures.text(name)):
            yield _Heading(level, title, row + 1, column, whole.start_point.row + 1, last)


def _ends(headings: list[_Heading], last_line: int) -> list[int]:
    ends, unended = [last_line] * len(headings), list[int]()
    for position, heading in enumerate(headings):
        while unended and headings[unended[-1]].level >= heading.level:
            ends[unended.pop()] = heading.first_line - 1
        unended.append(position)
    return ends

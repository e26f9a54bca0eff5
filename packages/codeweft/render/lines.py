"""Text formats for a symbol, an edge and a tree."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from codeweft.query.excerpts import Stretch
from codeweft.query.records import Possible, Relation, Site, Step, Symbol, Unmatched
from codeweft.render.budget import Block, Line, plain, quote, ranked
from codeweft_model.graph import CALLABLE_KINDS

_WORD = re.compile(r"\w+")
_LIKE_A_TITLE = re.compile(r"[^(/]*(?<!:):(?!:)")
_MAX_SITES, _MAX_CODE = 6, 3
_NO_CALL_SITE = ("dispatches", "handles")  # their lines only repeat the names
_CODE_WEIGHT = 2  # the line of a site is dropped before the names of farther sites
_MAX_GIST = 80  # characters

Shorten = Callable[[str], str]  # how a path is written


def joined(*parts: str) -> str:
    return "  ".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def place(symbol: Symbol, short: Shorten = str) -> str:
    if symbol.external:
        return "(external)"
    return f"{short(symbol.file)}:{symbol.line}" if symbol.file and symbol.kind != "file" else ""


def shown(label: str) -> str:
    """Quote a heading or test title with a colon, which could be mistaken for a section title."""
    return quote(label) if _LIKE_A_TITLE.match(plain(label)) else label


def brief(symbol: Symbol, short: Shorten = str) -> str:
    return joined(shown(symbol.label), place(symbol, short))


def declared(symbol: Symbol, label: str = "") -> str:
    """A symbol's kind, unless the signature shows it, then its name and signature."""
    is_plain = symbol.kind in CALLABLE_KINDS or symbol.kind in ("file", "package")
    name = shown(without_repeated_types(label or symbol.label, symbol))
    return f"{'' if is_plain else symbol.kind + ' '}{name}{symbol.signature}"


def without_repeated_types(label: str, symbol: Symbol) -> str:
    """Drop the parameter types from an overload's label if its signature repeats them."""
    owner, found, types = label.rpartition(f"{symbol.name}(")
    is_repeated = all(word in symbol.signature for word in _WORD.findall(types))
    is_overload = found and types.endswith(")") and "(" in symbol.signature
    return owner + symbol.name if is_overload and is_repeated else label


def gist(symbol: Symbol) -> str:
    """The start of its doc line."""
    doc = symbol.doc
    return doc if len(doc) <= _MAX_GIST else doc[:_MAX_GIST].rsplit(" ", 1)[0] + "…"


def remark(relation: Relation, forward: bool) -> str:
    """The annotation of an edge that is not a plain, proven call."""
    kind = "override" if forward else "dispatches to it"
    words = {"calls": "", "dispatches": kind, "references": "as a value", "type_ref": "as a type"}
    words["accesses"] = _access(relation.sites)
    notes = [words.get(relation.kind, relation.kind), "guess" * (relation.basis == "guess")]
    return f"({', '.join(filter(None, notes))})" if any(notes) else ""


def _access(sites: list[Site]) -> str:
    writing = [str(site.line) for site in sites if site.writes]
    if 0 < len(writing) < len(sites):
        return f"reads; writes at {','.join(writing[:_MAX_SITES])}"
    return "writes" if writing else "reads"


def callee(relation: Relation) -> str:
    """A callee, cited at its declaration."""
    return joined(brief(relation.symbol), remark(relation, forward=True))


def caller(relation: Relation, short: Shorten = str) -> str:
    """A caller, cited at its call sites."""
    symbol, sites = relation.symbol, relation.sites
    if relation.kind == "dispatches" or sites[0].file != symbol.file:
        return joined(brief(symbol, short), remark(relation, forward=False))
    lines = first_lines([str(site.line) for site in sites])
    label = "" if symbol.kind == "file" else shown(symbol.label)
    return joined(label, f"{short(sites[0].file)}:{lines}", remark(relation, forward=False))


def site_code(sites: Iterable[Site | Possible]) -> str:
    """The source of the first few sites, each after its line number."""
    lines = {site.line: site.text for site in sites if site.text}
    return "  ".join(f"| {number}: {lines[number]}" for number in islice(lines, _MAX_CODE))


def numbered(passages: Iterable[Stretch]) -> Iterator[str]:
    for position, passage in enumerate(passages):
        yield from ["…"] * bool(position)
        for number, text in enumerate(passage.text.split("\n"), passage.line):
            yield f"{number}\t{text}" if text else str(number)


def extent(symbol: Symbol, short: Shorten = str) -> str:
    start = place(symbol, short)
    return f"{start}-{symbol.end_line}" if start and symbol.end_line != symbol.line else start


def first_lines(numbers: Sequence[str]) -> str:
    more = len(numbers) - _MAX_SITES
    return ",".join(numbers[:_MAX_SITES]) + f",+{more}" * (more > 0)


def indented(texts: Iterable[str], weight: float = 1) -> list[Line]:
    return ranked([f"  {text}" for text in texts], weight)


def listing(title: str, texts: Iterable[str], remedy: str, weight: float = 1) -> list[Block]:
    lines = indented(texts, weight)
    return [Block(title, lines, remedy)] if lines else []


def tree(
    steps: Sequence[Step],
    write: Callable[[Relation], str],
    in_call_order: bool,
    marks_repeats: bool = True,
) -> list[Line]:
    """Lay out steps as a tree. A step ranks after its parent, so a cut leaves no orphan."""
    children: dict[int | None, list[int]] = defaultdict(list)
    for position, each in enumerate(steps):
        children[each.parent].append(position)

    def order(index: int) -> tuple[bool, int]:
        relation = steps[index].relation
        return relation.kind == "dispatches", relation.sites[0].line

    lines, cited = [], set[Site]()
    pending: list[tuple[int | None, int]] = [(None, 0)]
    while pending:
        index, depth = pending.pop()
        if index is not None:
            step = steps[index]
            text = joined(write(step.relation), "(again)" * (step.repeat and marks_repeats))
            sites = step.relation.sites if step.relation.kind not in _NO_CALL_SITE else []
            code = site_code(site for site in sites if site not in cited and not step.repeat)
            cited.update(sites)
            code_rank = (index + 1) * _CODE_WEIGHT
            lines.append(Line("  " * depth + text, index + 1, code, code_rank))
        below = sorted(children[index], key=order) if in_call_order else children[index]
        pending += ((child, depth + 1) for child in reversed(below))
    return lines


def unmatched(handles: Iterable[Unmatched]) -> list[Block]:
    blocks = []
    for each in handles:
        near = "; near misses:" if each.candidates else ""
        unknown = f"not answered: {each.not_indexed}" if each.not_indexed else f"unknown{near}"
        title = f"{each.handle} is {'ambiguous:' if each.ambiguous else unknown}"
        texts = (joined(symbol.id, symbol.kind, place(symbol)) for symbol in each.candidates)
        blocks.append(Block(title, indented(texts), "add the owner or the file to the handle"))
    return blocks

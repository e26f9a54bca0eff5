"""A map, a tour or a trace as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Sized
from itertools import groupby

from codeweft.query.records import Reply
from codeweft.render.budget import printable
from codeweft.render.diagram import Diagram, diagram
from codeweft.render.lines import counted, place
from codeweft.render.reply import as_text
from codeweft.requests.overview import Overview, Part
from codeweft.requests.tour.tour import Tour
from codeweft.requests.trace import Trace
from codeweft_model.errors import UsageError
from codeweft_model.graph import Basis

# Mermaid's default limits.
_MAX_ARROWS, _MAX_CHARACTERS = 500, 50_000
_ARROWS: dict[Basis, str] = {"lsp": "==>", "static": "-->", "guess": "-.->"}
# Mermaid labels can hold HTML, Markdown, formulas and icons, so all but safe characters are
# escaped.
_MARKUP = re.compile(r"[^\w ./,()-]|(?<![^\W_])_|_(?![^\W_])|(?<=^\d)[.)]|^-|(?<=www)\.")


def as_mermaid(reply: Reply[Overview | Tour | Trace]) -> str:
    """The audit and the next step become comments, as do the candidates for a handle."""
    result, remarks = reply.result, as_text(reply).split("\n")
    if not (isinstance(result, Trace) and result.unmatched):
        remarks = remarks[:2]
    if isinstance(result, Overview):
        if not result.layers and (result.hotspots or result.public_api):
            raise UsageError("only the layers can be drawn; leave out --aspect")
        direction, lines = "TD", list(_layers(result.layers))
    else:
        direction, lines = "LR", [*_flow(diagram(result)), *_not_drawn(result)]
    # `%%{` would open a directive, even in a comment.
    comments = [f"%% {remark.replace('%{', '% {')}" for remark in remarks if remark]
    text = "\n  ".join([f"flowchart {direction}", *comments, *(lines or ['none["nothing found"]'])])
    arrows = sum(bool(re.match(r"n\d+ ", line)) for line in lines)
    if arrows > _MAX_ARROWS or len(text) > _MAX_CHARACTERS:
        raise UsageError(
            f"Mermaid draws up to {_MAX_ARROWS} arrows and {_MAX_CHARACTERS:,} characters, and "
            f"this has {arrows:,} and {len(text):,}. Lower --max-nodes, --max-depth or --limit."
        )
    return text


def _layers(parts: list[Part]) -> Iterator[str]:
    """Arrows that point up or sideways are left out, or Mermaid would undo the layers."""
    names = {part.path: f"n{at}" for at, part in enumerate(parts)}
    layers = {part.path: part.layer for part in parts}
    for layer, members in groupby(parts, lambda part: part.layer):
        yield f'subgraph layer{layer}["layer {layer}"]'
        for part in members:
            size = f" ({counted(part.files, 'file')})" * part.path.endswith("/")
            yield f"  {names[part.path]}[{_label(part.path + size, ', '.join(part.names))}]"
        yield "end"
    for part in parts:
        below = [other for other in part.imports if layers[other] < part.layer]
        yield from (f"{names[part.path]} --> {names[other]}" for other in below)


def _flow(drawn: Diagram) -> Iterator[str]:
    names = {box.symbol.id: f"n{at}" for at, box in enumerate(drawn.boxes)}
    for box in drawn.boxes:
        label = _label(box.symbol.label, place(box.symbol), box.mark)
        yield names[box.symbol.id] + (f"([{label}])" if box.mark else f"[{label}]")
    for arrow in drawn.arrows:
        kind = _label(arrow.kind + " (guess)" * (arrow.basis == "guess"))
        yield f"{names[arrow.source]} {_ARROWS[arrow.basis]}|{kind}| {names[arrow.target]}"


def _not_drawn(result: Tour | Trace) -> list[str]:
    """A count of items with no place in the tree. Without it, the diagram would look complete."""
    if isinstance(result, Tour):
        return []
    kinds: dict[str, Sized] = {
        "test": result.tests,
        "route": result.routes,
        "possible use": result.possible,
        "unresolved call": result.open_calls,
    }
    counts = [counted(len(items), noun) for noun, items in kinds.items() if items]
    return [f"rest>{_label('not drawn', *counts)}]"] if counts else []


def _label(*lines: str) -> str:
    escaped = (_MARKUP.sub(lambda found: f"#{ord(found[0])};", printable(line)) for line in lines)
    return f'"{"<br>".join(filter(None, escaped))}"'

"""The layout of a diff, as text and as markdown."""

import re
from collections.abc import Iterable, Iterator

from codeweft.render.budget import Block, Line, printable
from codeweft.render.lines import (
    brief,
    caller,
    counted,
    declared,
    joined,
    listing,
    place,
    site_code,
    tree,
    without_repeated_types,
)
from codeweft.render.results.basic import blocks
from codeweft.render.results.impact import ALL_OF_THEM, Section, impact_sections, possibly
from codeweft.requests.changes.records import Break, Change, ChangedFile, Changes
from codeweft_sitter.language import source_language

_AREAS = "areas, as a model named them"
_SHORT_ID = 8
# GitHub takes a comment of up to 65,536 characters.
_MAX_ITEMS, _MAX_SECTION, _MAX_ITEM = 100, 4_500, 1_500
_FOLDED = 10  # a longer list starts closed


@blocks.register
def _changes(result: Changes) -> Iterator[Block]:
    yield Block(_summary(result))
    yield from listing(f"{_AREAS}:", _areas(result), ALL_OF_THEM)
    broken = [line for rank, each in enumerate(result.broken, 1) for line in _break(each, rank)]
    yield from [Block("broken:", broken, ALL_OF_THEM)] * bool(broken)
    shown = {(line.text.strip(), line.code) for line in broken}
    changed = [
        line for rank, each in enumerate(_of_code(result), 1) for line in _tree(each, rank, shown)
    ]
    yield from [Block("changed:", changed, ALL_OF_THEM)] * bool(changed)
    for section in _sections(result):
        yield from section.blocks(ALL_OF_THEM)


def markdown(result: Changes, audit: str) -> str:
    """A diff as Markdown. Repository text is put in code spans, so it cannot add markup."""
    broken = (
        f"{_span(caller(user))}: {_span(reason(each))}"
        for each in result.broken
        for user in each.users
    )
    reached = (
        f"{_span(caller(step.relation))} uses {_span(_used(change, step.parent))}"
        for change in _of_code(result)
        for step in change.reached
    )
    lists = [
        (_AREAS, list(map(_span, _areas(result)))),
        ("broken", list(broken)),
        ("changed", [_row(change) for change in _of_code(result)]),
        ("reached", list(reached)),
        *((each.title, list(map(_span, each.items))) for each in _sections(result)),
    ]
    parts = [_folded(title, items) for title, items in lists if items]
    return "\n\n".join(["### Blast radius", _summary(result), *parts, f"Audit: {_span(audit)}"])


def _summary(result: Changes) -> str:
    head = result.head[:_SHORT_ID] if result.head else "the working tree"
    counts = [counted(len(result.files), "file"), counted(len(result.changes), "symbol")]
    sites = sum(len(user.sites) for each in result.broken for user in each.users)
    counts += [counted(sites, "broken site")] * bool(sites)
    return f"from {result.base[:_SHORT_ID]} to {head}: {', '.join(counts)}"


def _areas(result: Changes) -> list[str]:
    return [f"{area.name}: {', '.join(area.files)}" for area in result.areas]


def _of_code(result: Changes) -> list[Change]:
    return [change for change in result.changes if not change.test]


def _sections(result: Changes) -> Iterator[Section]:
    yield from possibly("possibly broken", result.possible)
    tests = [joined(_how(change), _what(change)) for change in result.changes if change.test]
    yield Section("changed tests", tests, 3)
    yield Section("other files", list(map(_file, _other_files(result))), 2)
    yield from impact_sections(result)
    yield Section(
        "owners", [f"{o.name} ({counted(o.commits, 'commit')})" for o in result.owners], 3
    )


def _other_files(result: Changes) -> Iterable[ChangedFile]:
    symbols = (each for change in result.changes for each in (change.symbol, change.was) if each)
    explained = {symbol.file for symbol in symbols}
    return (file for file in result.files if file.path not in explained)


def _file(file: ChangedFile) -> str:
    is_minor = file.indexed and file.status == "modified"
    language = source_language(file.path)
    prototypes = "changed functions' prototypes, " * bool(language and language.headers)
    return joined(file.status, file.path, f"(only {prototypes}comments or layout)" * is_minor)


def reason(each: Break) -> str:
    return f"{each.symbol.label}: {each.why}"


def _break(each: Break, rank: int) -> Iterator[Line]:
    at = place(each.symbol) * (each.gone or each.symbol.kind != "file")
    subject = joined(each.symbol.label, at and f"{'was at ' * each.gone}{at}")
    yield Line(f"  {subject}: {each.why}", rank / 10)
    for position, user in enumerate(each.users):
        own = rank / 10 + position / 2
        yield Line(f"    {caller(user)}", own, site_code(user.sites), 2 * own)


def _tree(change: Change, rank: int, shown: set[tuple[str, str]]) -> Iterator[Line]:
    """`shown` has the callers whose code stands above, with that code."""
    yield Line(f"  {joined(_how(change), _what(change), _dependants(change))}", rank / 8)
    for line in tree(change.reached, caller, in_call_order=False, marks_repeats=False):
        code = "" if (line.text.strip(), line.code) in shown else line.code
        yield Line(f"  {line.text}", rank + 2 * line.rank, code, rank + 2 * line.code_rank)


def _how(change: Change) -> str:
    return ", ".join(change.how)


def _what(change: Change) -> str:
    symbol, was = change.symbol, change.was
    if symbol.kind == "file":
        return joined(symbol.label, f"was {was.label}" if was else "(top level)")
    shows_signature = {"added", "signature"}.intersection(change.how)
    now = joined(declared(symbol), place(symbol)) if shows_signature else brief(symbol)
    if not was:
        return now
    signature = was.signature * (was.signature != symbol.signature)
    label = without_repeated_types(was.label, was) if signature else was.label
    name = label if was.label != symbol.label else was.name * bool(signature)
    before = joined(name + signature, f"in {was.file}" * (was.file != symbol.file))
    return joined(now, before and f"was {before}")


def _dependants(change: Change) -> str:
    return f"({counted(change.dependants, 'dependant')})"


def _used(change: Change, parent: int | None) -> str:
    if parent is not None:
        return change.reached[parent].relation.symbol.label
    return change.symbol.label


def _row(change: Change) -> str:
    return f"{_how(change)}: {_span(_what(change))} {_dependants(change)}"


def _folded(title: str, items: list[str]) -> str:
    shown, size = [], 0
    for item in items[:_MAX_ITEMS]:
        if (size := size + len(item)) <= _MAX_SECTION:
            shown.append(f"- {item}")
    shown += [f"- … {len(items) - len(shown)} more"] * (len(items) > len(shown))
    state = " open" * (len(items) <= _FOLDED or title == "broken")
    heading = f"<details{state}><summary>{title.capitalize()} ({len(items)})</summary>"
    return "\n".join([heading, "", *shown, "", "</details>"])


def _span(text: str) -> str:
    text = printable(text)
    return code_span(text if len(text) <= _MAX_ITEM else f"{text[:_MAX_ITEM]}…")


def code_span(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"

"""References that a change breaks: their target is gone, and they no longer resolve."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.query.graph.traversal import HIERARCHY, KINDS, MODULES
from codeweft.query.source_text import Text
from codeweft.requests.changes.declarations import Side
from codeweft.store.graph.records import Link, Node, OpenSite
from codeweft_model.graph import TYPE_KINDS, EdgeKind

_MAX_QUALIFIER = 80  # characters
_QUALIFIER = re.compile(r"[\w$.:>-]*$")
_SPECIFIER = re.compile(r"[^\s,;(){}]*")
_NAME = re.compile(r".?[\w$]*")
_WORD = re.compile(r"[\w$]+")

# The enclosing symbol of a site, and the site's text.
_Key = tuple[str, str]


class Breakage(NamedTuple):
    """Each link has its site and source in the new graph, and its target in the old one."""

    broken: list[Link]
    outside: list[Link]  # now resolved to a library or an external base, which may have the name


def breakage(
    before: Side,
    after: Side,
    gone: Iterable[Node],
    successors: Mapping[Node, Node],
    resolved: Collection[str],
) -> Breakage:
    """Find the references to the `gone` symbols that no longer resolve.

    An import also breaks when a file stops re-exporting a symbol. That is checked only in the files
    that were `resolved` again.
    """
    by_name = KINDS["all"] - {"dispatches", "requests"}
    links = before.graph.links_to((node.number for node in gone), by_name)
    for file in before.graph.files_at(resolved).values():
        links += before.graph.links_in(file, MODULES)
    targets = before.context.nodes(link.target for link in links)
    by_file: dict[str, dict[Link, None]] = defaultdict(dict)
    for link, target in zip(links, targets, strict=True):
        if not target.is_external:
            by_file[link.path][link] = None
    found = Breakage([], [])
    for path, old in before.graph.files_at(by_file).items():
        if new := successors.get(old) or after.graph.files_at([path]).get(path):
            sides = before, after, old, new, by_file[path], successors
            broken = list(_broken_in(*sides))
            found.broken.extend(broken)
            seen = {link.site for link in broken}
            new_words = _new_words(before.texts.of(old), after.texts.of(new))
            for link in _gone_outside(*sides):
                # A symbol that was only renamed or moved is unlikely to be replaced by a library's.
                target = before.context.node(link.target)
                if link.site not in seen:
                    is_sure = target in successors and not _may_be_inherited(before, target)
                    is_sure = is_sure and (link.kind == "calls" or target.name not in new_words)
                    (found.broken if is_sure else found.outside).append(link)
                    seen.add(link.site)
    return found


def _may_be_inherited(side: Side, member: Node) -> bool:
    """Whether an external base class may have a member of the same name."""
    if not member.owner:
        return False
    graph, owner = side.graph, side.graph.nodes([member.parent or 0]).get(member.parent or 0)
    if not owner or owner.kind not in TYPE_KINDS or graph.links_from([member.number], HIERARCHY):
        return True
    types = [owner, *(node for level in side.context.ancestors([owner.number]) for node in level)]
    bases = (link.target for link in graph.links_from((n.number for n in types), ["extends"]))
    is_private = member.name.startswith("_") and not member.is_implicit
    return not is_private and any(node.is_external for node in side.context.nodes(bases))


def _new_words(old: Text, new: Text) -> set[str]:
    """The words on added lines. Any of them may be a new local, which has no links."""
    return {word for line in {*new.code} - {*old.code} for word in _WORD.findall(line)}


def _broken_in(
    before: Side,
    after: Side,
    old_file: Node,
    new_file: Node,
    links: Iterable[Link],
    successors: Mapping[Node, Node],
) -> Iterator[Link]:
    def old_key(site: Link | OpenSite) -> _Key:
        source = before.context.node(site.source)
        return successors.get(source, source).qualified, _reference_text(before, site)

    def new_key(site: Link | OpenSite) -> _Key:
        return after.context.node(site.source).qualified, _reference_text(after, site)

    led_to = {old_key(link): link for link in sorted(links, key=lambda e: e.kind != "calls")}
    was_open = set(map(old_key, before.graph.open_sites_in(old_file)))
    is_open = after.graph.open_sites_in(new_file)
    modules = (s for s in is_open if s.kind in MODULES and not s.name.isidentifier())
    # The file may now import the name from a new module that cannot be resolved.
    is_redirected = not set(map(new_key, modules)) <= was_open | led_to.keys()
    imported = {link.target for link in led_to.values() if link.kind in MODULES and is_redirected}
    led_to = {k: e for k, e in led_to.items() if k not in was_open and e.target not in imported}
    sites: list[Link | OpenSite] = [site for site in is_open if site.spelling != "local"]
    # An import of a deleted module looks like a library import, and so do its uses.
    imports = ((led_to.get(new_key(link)), link) for link in _outward(after, new_file, MODULES))
    if any(old and _is_same_import(before, old, after, new) for old, new in imports):
        sites += _outward(after, new_file, KINDS["all"])
    defined = {key for key, e in led_to.items() if not before.context.node(e.target).is_prototype}
    sites += (link for link in _to_bare_prototypes(after, new_file) if new_key(link) in defined)
    for site in sites:
        link = led_to.get(new_key(site))
        # A literal's or a pattern's key has no qualifier to tell it from another use of its name.
        is_member = isinstance(site, OpenSite) and site.spelling == "member"
        is_key = link and (is_member or link.manner == "write")
        is_key = is_key and _reference_text(after, site).isidentifier()
        if link and not (is_key and _line(before, link) != _line(after, site)):
            place = {"path": site.path, "line": site.line, "column": site.column}
            yield replace(link, source=site.source, **place)


def _gone_outside(
    before: Side,
    after: Side,
    old_file: Node,
    new_file: Node,
    links: Iterable[Link],
    successors: Mapping[Node, Node],
) -> Iterator[Link]:
    """The sites that now look like library uses, as any undeclared name does.

    Such a call has a link. Other uses have none, so they are found by the text of their line.
    """
    old_text = before.texts.of(old_file)
    old_lines = set(old_text.lines)
    outward = _outward(after, new_file, KINDS["all"])
    # A new import may replace the lost symbol, unless that symbol is a member.
    has_new_import = any(e.kind in MODULES and _line(after, e) not in old_lines for e in outward)
    links = [
        link
        for link in links
        if not _is_override(before, link)
        if link.kind not in MODULES and (_is_of_member(before, link) or not has_new_import)
    ]
    called = {_reference_text(before, link): link for link in links if link.kind == "calls"}
    as_before = {_place(before, call) for call in _outward(before, old_file, ["calls"])}
    for call in (e for e in outward if e.kind == "calls" and _place(after, e) not in as_before):
        if link := called.get(_reference_text(after, call)):
            yield replace(call, target=link.target)
    inward = set(after.graph.links_in(new_file)).difference(outward)
    sites: list[Link | OpenSite] = [*inward, *after.graph.open_sites_in(new_file)]
    kept = {(site.line, site.column) for site in sites}
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, text in enumerate(after.texts.of(new_file).code, 1):
        numbers[text].append(number)
    for link in links:
        was = before.context.node(link.source)
        source = successors.get(was) or after.graph.nodes([was.number]).get(was.number)
        for line in numbers["".join(old_text.code[link.line - 1 : link.line])]:
            if source and line in source.span and (line, link.column) not in kept:
                yield replace(link, source=source.number, path=source.path or "", line=line)


def _place(side: Side, link: Link) -> tuple[str, str, int]:
    """A site's position, in a form that survives edits elsewhere in its file."""
    return side.context.node(link.source).qualified, _line(side, link), link.column


def _is_override(side: Side, link: Link) -> bool:
    return link.kind in HIERARCHY and side.context.node(link.target).kind not in TYPE_KINDS


def _is_of_member(side: Side, link: Link) -> bool:
    return bool(side.context.node(link.target).owner)


def _outward(side: Side, file: Node, kinds: Collection[EdgeKind]) -> list[Link]:
    links = side.graph.links_in(file, kinds)
    targets = side.context.nodes(link.target for link in links)
    return [link for link, target in zip(links, targets, strict=True) if target.is_external]


def _to_bare_prototypes(side: Side, file: Node) -> list[Link]:
    """Links to prototypes that no longer have a definition."""
    links = side.graph.links_in(file, ["calls", "references"])
    bare = {n.number for n in side.context.nodes(e.target for e in links) if n.is_prototype}
    bare -= {link.source for link in side.graph.links_from(bare, ["dispatches"])}
    return [link for link in links if link.target in bare]


def _is_same_import(before: Side, old: Link, after: Side, new: Link) -> bool:
    """Whether an import is unchanged. A name alone on its line may have changed its module."""
    line = _line(before, old)
    names_a_module = before.context.node(old.target).kind in ("file", "package")
    return line == _line(after, new) and (names_a_module or "." in _reference_text(before, old))


def _reference_text(side: Side, site: Link | OpenSite) -> str:
    """A name with what qualifies it, or a module's specifier."""
    line, start = _line(side, site), site.column - 1
    qualifier = _QUALIFIER.search(line, max(0, start - _MAX_QUALIFIER), start)
    name = (_SPECIFIER if site.kind in MODULES else _NAME).match(line, start)
    return "".join(found[0] for found in (qualifier, name) if found)


def _line(side: Side, site: Link | OpenSite) -> str:
    text = side.texts.at(site.path)
    return "".join(text.lines[site.line - 1 : site.line])

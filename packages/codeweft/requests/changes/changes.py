"""`changes`: the symbols that a diff touches, what it breaks and reaches, and the tests to run."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.index.index import LAYOUT, Index
from codeweft.index.revision import Revision, revision
from codeweft.query.context import QueryContext, abbreviated
from codeweft.query.graph.co_change import companions, owners, recent_commits
from codeweft.query.graph.name_matches import as_possible, open_sites_for, open_tags_for
from codeweft.query.graph.reachability import (
    TreeBuilder,
    is_test_code,
    reached_tests_and_routes,
    relations,
)
from codeweft.query.graph.switches import switches_missing
from codeweft.query.graph.traversal import KINDS, MODULES
from codeweft.query.records import Next, Reply, cite
from codeweft.query.site_lines import with_site_lines
from codeweft.query.testing.commands import test_commands
from codeweft.query.text_matches.report import IN_DOCS, UnprovenUses, note_hidden_tests
from codeweft.query.text_matches.scan import TextScanner
from codeweft.query.text_matches.terms import Term, name_term
from codeweft.requests.changes.checks.counterparts import counterparts
from codeweft.requests.changes.checks.left_behind import (
    callers_of_async,
    overrides,
    users_of_hidden,
)
from codeweft.requests.changes.checks.lost_keys import lost_keys
from codeweft.requests.changes.checks.lost_resources import lost_resources
from codeweft.requests.changes.checks.migrations import dropped_resources
from codeweft.requests.changes.checks.misfits import misfits
from codeweft.requests.changes.comparison import Comparison, whole
from codeweft.requests.changes.declarations import Entity, Side
from codeweft.requests.changes.faults import Fault, breaks, distinct, unresolved
from codeweft.requests.changes.records import Change, ChangedFile, Changes, How
from codeweft.requests.changes.removed_names import terms_gone, undeclared_fields
from codeweft.requests.changes.renamed_in_text import renamed_in_text
from codeweft.requests.changes.symbol_matching import Difference
from codeweft.store.graph.records import Link, Node, OpenSite
from codeweft.workspace.git.history import History, Old
from codeweft.workspace.layout import Layout, is_multi_repo
from codeweft_model.errors import UsageError
from codeweft_model.graph import CALLABLE_KINDS

_BY_SEVERITY: tuple[How, ...] = ("removed", "renamed", "signature", "moved", "body", "added")
_MAX_SOUGHT = 100  # affected symbols that are searched for in templates and config
_UNLESS_OUTSIDE = "unless a library has it"
_ONLY_ASSIGNED = "the field is now only assigned in a method"


class ChangesOptions(NamedTuple):
    base: str | None
    head: str | None
    max_depth: int
    owners: bool


def changes(context: QueryContext, index: Index, options: ChangesOptions) -> Reply[Changes]:
    context.require_sources("finding changes")
    inner = (context.graph.get(LAYOUT, Layout) or Layout()).repositories
    if is_multi_repo(index.root):
        raise UsageError(
            "changes are found in one repository at a time: "
            f"set `root`, or DIR, to {abbreviated(inner)}"
        )
    if inner:
        context.notes.append(
            f"changes within {abbreviated(inner)} are not compared; set `root` to one"
        )
    history = History(index.root)
    base, head = history.commit_range(options.base, options.head)
    differences = history.differences(base, head)
    paths = sorted(differences)
    if not paths:
        hint = "" if options.base or head else "; set base to include commits"
        step = Next("answer", f"nothing differs{hint}")
        return context.reply(Changes(base, head), step, reads_graph=False)
    since_head = history.differences(head) if head else {}
    with (
        revision(index, Revision(context.graph), since_head, with_text=True) as new,
        revision(index, new, differences) as old,
    ):
        comparison = Comparison(context, old, new, differences)
        files = [_file(path, differences[path], path in comparison.compared) for path in paths]
        keys = renamed_in_text(index.root, new, differences)
        result, faults = Changes(base, head, files), _faults(comparison, old)
        result, warning = _filled(result, comparison, faults, keys, options.max_depth)
        after = comparison.after.context
        if options.max_depth or options.owners:
            commits = recent_commits(after, paths, base)
            code = {each.symbol.file or "" for each in result.changes if not each.test}
            found = companions(after, commits, code, differences) if options.max_depth else []
            result = replace(result, companions=found, owners=owners(commits) * options.owners)
        return after.reply(with_site_lines(after, result), _next(result, warning))


def _file(path: str, old: Old, is_indexed: bool) -> ChangedFile:
    shown = path.encode("utf-8", "backslashreplace").decode()
    if old.blob and old.remains:
        return ChangedFile(shown, "modified", is_indexed)
    return ChangedFile(shown, "removed" if old.blob else "added", is_indexed)


def _filled(
    result: Changes, comparison: Comparison, faults: list[Fault], keys: list[Term], depth: int
) -> tuple[Changes, Next | None]:
    """Fill in the result. Also return a warning for `next`, if the result may be incomplete."""
    context, start = comparison.after.context, comparison.start
    affected = reached_tests_and_routes(context, comparison.walk, start)
    added = [each.nodes[0] for each in comparison.origins if not each.difference.old]
    sure = [fault for fault in faults if fault.is_sure]
    broken = {fault.link.site for fault in sure}
    possible = [s for s in _possible(comparison) if (s.path, s.line, s.column) not in broken]
    outside = dict.fromkeys(comparison.outside + _now_outside(comparison), _UNLESS_OUTSIDE)
    fields = (node.number for node in undeclared_fields(comparison))
    undeclared = context.graph.links_to(fields, KINDS["all"])
    outside |= dict.fromkeys(undeclared, _ONLY_ASSIGNED)
    outside |= {f.link: f"{f.subject.name}: {f.why}" for f in faults if not f.is_sure}
    outside = {link: reason for link, reason in outside.items() if link.site not in broken}
    lost = set(comparison.broken)  # the walk already passes these
    unfit = [fault.link for fault in sure if fault.link not in lost]
    suspects = context.nodes(
        [*(s.source for s in possible), *(e.source for e in (*outside, *unfit))]
    )
    listed = {site[:2] for site in broken} | {(site.path, site.line) for site in outside}
    listed |= {(site.path, site.line) for site in possible}
    terms = terms_gone(comparison, result.files, _names_gone(comparison)) + keys
    unproven = UnprovenUses(context, terms, listed, comparison.after.texts)
    if note_hidden_tests(context, [*unproven.hiding_tests(), *_texts_that_use(comparison)]):
        affected = affected._replace(is_complete=False)
    context.note_skipped(file.path for file in result.files)
    result = replace(
        result,
        changes=_changes(comparison, depth),
        broken=breaks(comparison, sure),
        possible=as_possible(context, possible, outside) + unproven.possible(),
        switches=switches_missing(context, added),
        test_commands=test_commands(context, start + suspects + unproven.tests(), affected),
    )
    if not depth:
        return result, unproven.step()
    functions = [node for node in start if node.kind in CALLABLE_KINDS and not is_test_code(node)]
    if names := {site.name for site in _unsure(comparison, open_sites_for(context, functions))}:
        context.notes.append(f"unresolved sites may also call {abbreviated(sorted(names))}")
    routes, tests = relations(context, affected.routes), relations(context, affected.tests)
    return replace(result, routes=routes, tests=tests), unproven.step()


def _texts_that_use(comparison: Comparison) -> Iterator[str]:
    """The templates and config files that mention a changed symbol or a near dependant."""
    context = comparison.after.context
    scanner = TextScanner(context, comparison.after.texts)
    near = (reached.node for reached in comparison.walk.spread(comparison.start, 2))
    nodes = (n for n in chain(comparison.start, near) if n.role == "source" and n.kind != "file")
    for node in islice(nodes, _MAX_SOUGHT):
        if node.kind != "route" and (term := name_term(context, node)):
            found = scanner.find(term, in_code=False).matches
            yield from (each.path for each in found if each.is_likely and each.category == "text")


def _changes(comparison: Comparison, depth: int) -> list[Change]:
    described = [(_change(comparison, each.difference), each.nodes) for each in comparison.origins]
    described.sort(key=lambda pair: _order(pair[0]))
    if not depth:
        return [change for change, _ in described]
    builder = TreeBuilder(comparison.after.context, comparison.walk.for_display(), depth)
    builder.known.update(node.number for node in comparison.start)
    found = []
    for change, nodes in described:
        # The users of an added symbol have usually changed too, and are already listed.
        repeats = -1 if change.how == ["added"] else 1
        is_top_level = change.symbol.kind == "file" and change.how == ["body"]
        steps = [] if change.test else builder.grow(nodes, repeats, imports=is_top_level).steps
        found.append(replace(change, reached=steps))
    builder.report_cuts()
    return found


def _change(comparison: Comparison, difference: Difference) -> Change:
    how, old, new = difference

    def dependants(side: Side, entity: Entity) -> int:
        own = {n.number for n in (whole(entity) if difference.is_of_whole else [entity.node])}
        kinds = KINDS["all"] if how == ["body"] and not entity.parent else KINDS["all"] - MODULES
        return len({e.source for e in side.graph.links_to(own, kinds, without_role="test")} - own)

    counts = [dependants(comparison.after, new)] if new else []
    may_have_lost = difference.is_of_whole or "signature" in how
    counts += [dependants(comparison.before, old)] if old and may_have_lost else []
    entity = new or old
    assert entity
    was = cite(old.node) if old and new and how != ["body"] else None
    return Change(how, cite(entity.node), was, is_test_code(entity.node), max(counts))


def _order(change: Change) -> tuple[bool, int, int, str, int]:
    severity, symbol = min(map(_BY_SEVERITY.index, change.how)), change.symbol
    return change.test, severity, -change.dependants, symbol.file or "", symbol.line or 0


def _faults(comparison: Comparison, old: Revision) -> list[Fault]:
    """Where two checks find one site, the earlier one's reason is the more exact."""
    found, lost = misfits(comparison, old), list(unresolved(comparison))
    return distinct(
        [
            *(each for each in found if each.link.kind == "calls" and "argument" in each.why),
            *lost,
            *overrides(comparison),
            *found,
            *lost_resources(comparison),
            *dropped_resources(comparison),
            *lost_keys(comparison, old),
            *counterparts(comparison),
            *callers_of_async(comparison),
            *users_of_hidden(comparison, old),
        ]
    )


def _names_gone(comparison: Comparison) -> list[Node]:
    """Removed and renamed symbols, except overrides, whose name lives on in the base."""
    differences = (origin.difference for origin in comparison.origins)
    gone = [old.node for how, old, _ in differences if old and how[0] in ("removed", "renamed")]
    links = comparison.before.graph.links_from((node.number for node in gone), ["overrides"])
    overriding = {link.source for link in links}
    return [node for node in gone if node.number not in overriding]


def _files_gone(comparison: Comparison) -> list[Node]:
    """The files that were removed or renamed."""
    pairs = (origin.difference[1:] for origin in comparison.origins)
    lost = (old.node for old, new in pairs if old and not (new and new.node.name == old.node.name))
    return [node for node in lost if node.kind == "file"]


def _now_outside(comparison: Comparison) -> list[Link]:
    """Calls that were unresolved while a symbol had their name, and now look like library calls."""
    graph = comparison.after.graph
    sites = open_sites_for(comparison.before.context, _names_gone(comparison))
    callers: dict[str, set[int]] = defaultdict(set)
    for site in sites:
        callers[site.name].add(site.source)
    return [
        call
        for name, sources in callers.items()
        for node in graph.named(name, external=True)
        for call in graph.links_to([node.number] * node.is_external, ["calls"])
        if call.source in sources and node.qualified == name
    ]


def _possible(comparison: Comparison) -> list[OpenSite]:
    """Possibly broken sites: any unknown receiver of a lost member, and newly unresolved names."""
    before, after = comparison.before.context, comparison.after.context
    gone = _names_gone(comparison)
    members = {node.name for node in gone if node.owner and node.role == "source"}
    as_before = {(s.source, s.name) for s in open_sites_for(before, gone) if s.name not in members}
    sites = _unsure(comparison, open_sites_for(before, gone, after.graph))
    sites = [site for site in sites if (site.source, site.name) not in as_before]
    # A name that libraries use too, such as `get`, would bury the rest.
    likely = [site for site in sites if site.may_guess or site.kind != "calls"]
    after.cut("unresolved calls of common names", len(sites) - len(likely), "grep for them")
    tags = _unsure(comparison, open_tags_for(after.graph, _files_gone(comparison)))
    return list(dict.fromkeys(likely + tags))


def _unsure(comparison: Comparison, sites: list[OpenSite]) -> list[OpenSite]:
    sure = {link.site for link in comparison.broken}
    return [site for site in sites if (site.path, site.line, site.column) not in sure]


def _next(result: Changes, warning: Next | None) -> Next:
    if result.broken:
        return Next("answer", "the broken sites need mending, for the reasons given")
    if any(not site.reason.startswith(IN_DOCS) for site in result.possible):
        return Next("answer", "the possible sites are unproven; read them to be complete")
    if warning:
        return warning
    if not result.changes and not any(file.indexed for file in result.files):
        return Next("outside", "no indexed code differs; `git diff` shows the rest")
    if any("signature" in change.how and not change.test for change in result.changes):
        return Next("answer", "no known call has the wrong arguments; their types are not checked")
    return Next("answer", "no known use is broken")

"""The differences between two revisions, and a walk to the symbols that they affect."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.index.revision import Revision
from codeweft.query.context import QueryContext, abbreviated
from codeweft.query.graph.traversal import Walk, as_shown
from codeweft.query.search.ranking import PROSE
from codeweft.requests.changes.broken_references import breakage
from codeweft.requests.changes.broken_requests import rerouted_files, unserved
from codeweft.requests.changes.declarations import Entity, Side
from codeweft.requests.changes.symbol_matching import Difference, SymbolMatcher
from codeweft.store.graph.records import Link, Node
from codeweft.workspace.git.history import Differences
from codeweft_model.graph import CALLABLE_KINDS
from codeweft_sitter.language import source_language


class Origin(NamedTuple):
    """A difference, and the nodes from which to walk to what it affects."""

    difference: Difference
    nodes: list[Node]


class Comparison:
    def __init__(
        self, context: QueryContext, old: Revision, new: Revision, files: Differences
    ) -> None:
        self.before = before = Side(context, old)
        self.after = after = Side(context, new)
        self.paths = files.keys()
        # A file that either side skipped cannot be compared.
        skipped = {path for path in new.graph.skipped() if path in files and files[path].remains}
        differing = files.keys() | rerouted_files(old.graph, new.graph)
        readable = differing - old.graph.skipped().keys() - skipped
        olds, news = (_code(side.graph.files_at(readable)) for side in (old, new))
        # The graph has only a manifest's commands, so manifests are not compared.
        self.compared = {path for path, file in (olds | news).items() if file.role != "manifest"}
        if newly_invalid := sorted(set(new.graph.with_errors()) - set(old.graph.with_errors())):
            after.context.notes.append(
                f"new syntax errors in {abbreviated(newly_invalid)} may show as changes"
            )
        matcher = SymbolMatcher(
            [before.entity(file, after) for file in olds.values()],
            [after.entity(file, before) for file in news.values()],
        )
        differences = [each for each in matcher.differences() if not _is_of_a_manifest(each)]
        if any(each.old and each.how != ["body"] for each in differences):
            old.follow_values()  # only then do the old callers matter
        gone = [node for each in differences if each.is_of_whole for node in whole(each.old)]
        reshaped = (old.node for how, old, _ in differences if old and "signature" in how)
        gone += filter(_is_chosen_by_arguments, reshaped)
        self.successors = {was.node: now.node for was, now in matcher.successors.items()}
        broken, self.outside = breakage(before, after, gone, self.successors, old.resolved)
        broken += unserved(old.graph, new.graph)
        self.broken = [as_shown(before.context, link) for link in broken]
        self._broken_by_target: dict[int, list[Link]] = defaultdict(list)
        for link in self.broken:
            self._broken_by_target[link.target].append(link)
        self._lost: dict[int, list[Link]] = {}
        self.origins = list(map(self._origin, differences))
        self.start = list(dict.fromkeys(node for each in self.origins for node in each.nodes))
        # Links that no difference accounts for.
        for target, links in self._broken_by_target.items():
            self.start.append(self._placeholder(before.context.node(target), links))
        self.walk: Walk = _WalkWithLost(after.context, self._lost)

    def now(self, old: Node) -> Node | None:
        """What a node of the old revision has become."""
        found = self.after.graph.nodes([old.number]).get(old.number)
        return self.successors.get(old) or (found if found and found.id == old.id else None)

    def _origin(self, difference: Difference) -> Origin:
        _, old, new = difference
        if new and not difference.is_of_whole:
            unfit = self._broken_by_target.pop(old.node.number, []) if old else []
            placeholders = [self._placeholder(old.node, unfit)] if old and unfit else []
            return Origin(difference, [new.node, *placeholders])
        lost = [link for node in whole(old) for link in self._broken_by_target.pop(node.number, ())]
        lost += self._dispatches_to(whole(old)) if not new else ()
        placeholders = [self._placeholder(old.node, lost)] if old and lost else []
        return Origin(difference, whole(new) + placeholders)

    def _dispatches_to(self, removed: list[Node]) -> list[Link]:
        """The calls that went to a removed override now end in its base, or in another override."""
        links = self.before.graph.links_to((node.number for node in removed), ["dispatches"])
        bases = self.after.graph.nodes(link.source for link in links)
        return [link for link in links if link.source in bases]

    def _placeholder(self, gone: Node, links: list[Link]) -> Node:
        """A placeholder node for a lost symbol, as the target of the edges that the new graph
        lacks.
        """
        number = -1 - len(self._lost)
        self._lost[number] = [replace(link, target=number) for link in links]
        return replace(gone, number=number, parent=None, kind="external_symbol", role=None, flags=0)


class _WalkWithLost(Walk):
    def __init__(self, context: QueryContext, lost: dict[int, list[Link]]) -> None:
        super().__init__(context, forward=False, focus="all")
        self._lost = lost

    def links(self, numbers: Collection[int]) -> list[Link]:
        lost = [link for number in numbers for link in self._lost.get(number, ())]
        return lost + super().links(numbers)


def _is_chosen_by_arguments(node: Node) -> bool:
    """Whether arguments select the overload, so that a call that no longer fits is unresolved."""
    language = source_language(node.path or "")
    return node.kind in CALLABLE_KINDS and bool(language and language.overloads)


def _is_of_a_manifest(difference: Difference) -> bool:
    entity = difference.new or difference.old
    return entity is not None and (entity.node.kind, entity.node.role) == ("file", "manifest")


def _code(files: dict[str, Node]) -> dict[str, Node]:
    return {path: file for path, file in files.items() if file.family not in (PROSE, None)}


def whole(entity: Entity | None) -> list[Node]:
    return [each.node for each in (entity, *entity.descendants())] if entity else []

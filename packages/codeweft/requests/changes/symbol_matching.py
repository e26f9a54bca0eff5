"""Match the declarations of two revisions, and classify how each one changed."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from codeweft.query.source_text import similarity
from codeweft.requests.changes.declarations import Entity
from codeweft.requests.changes.records import How
from codeweft_model.graph import CALLABLE_KINDS
from codeweft_sitter.language import source_language

# The similarity that identifies a moved symbol, and a renamed one.
_MOVED, _RENAMED = 0.5, 0.75
_MIN_BIGRAMS = 8  # with fewer, code can be similar by chance
_MAX_CANDIDATES = 200
_PROTOTYPE = re.compile(r"^[\w \t*&<>,:]*?(~?\b\w+)\([^;{}]*;", re.MULTILINE)


class Difference(NamedTuple):
    how: list[How]
    old: Entity | None
    new: Entity | None

    @property
    def is_of_whole(self) -> bool:
        """Whether the change covers the members too. Otherwise each has its own difference."""
        return self.how[0] not in ("signature", "body")


class SymbolMatcher:
    def __init__(self, old_files: list[Entity], new_files: list[Entity]) -> None:
        self.successors: dict[Entity, Entity] = {}
        self._taken: set[Entity] = set()
        self._old, self._new = _flat(old_files), _flat(new_files)
        self._by_key(old_files, new_files, lambda file: file.node.path)
        self._by_similarity(self._file_candidates(old_files, new_files))
        # Containers first, since their members then follow by name.
        for are_containers in (True, False):
            self._by_similarity(self._symbol_candidates(are_containers))

    def differences(self) -> Iterator[Difference]:
        """All differences. The members of an added or removed symbol are not listed separately."""
        owners = {(old.node.qualified, new.node.qualified) for old, new in self.successors.items()}
        touched, redeclared = set(), self._redeclared()
        for old in reversed(self._old):  # so that a file comes after its symbols
            new = self.successors.get(old)
            how = self._how(old, new, owners) if new else []
            if new and how == ["body"] and _rest(old, redeclared) == _rest(new, redeclared):
                how = []
            if new and not how and old.imports != new.imports and new.node.path not in touched:
                how = [] if self._gains_or_loses(old, new) else ["body"]
            if new and how:
                touched.add(new.node.path)
                yield Difference(how, old, new)
        yield from (Difference(["removed"], e, None) for e in _unpaired(self._old, self.successors))
        yield from (Difference(["added"], None, e) for e in _unpaired(self._new, self._taken))

    def _redeclared(self) -> set[str]:
        """The names of the functions that were added, removed or given another signature.

        A name with an unchanged overload is left out, since its prototype may have changed on its
        own.
        """
        kept = {
            entity
            for old, new in self.successors.items()
            if old.node.signature == new.node.signature
            for entity in (old, new)
        }
        staying = {(each.node.owner, each.node.name) for each in kept}
        every = (each.node for each in (*self._old, *self._new))
        changed = (node for node in every if (node.owner, node.name) not in staying)
        return {node.name for node in changed if node.kind in CALLABLE_KINDS}

    def _gains_or_loses(self, old: Entity, new: Entity) -> bool:
        is_kept = all(each in self.successors for each in old.descendants())
        return not (is_kept and self._taken.issuperset(new.descendants()))

    def _how(self, old: Entity, new: Entity, owners: set[tuple[str, str]]) -> list[How]:
        was, now = old.node, new.node
        if not old.parent:
            moved: list[How] = ["moved"] if was.path != now.path else []
            return [*moved, "body"] if old.code != new.code else moved
        how: list[How] = []
        if was.name != now.name:
            how.append("renamed")
        has_other_owner = was.owner != now.owner and (was.owner, now.owner) not in owners
        if has_other_owner or self.successors.get(old.parent) is not new.parent:
            how.append("moved")
        before, after = old.code, new.code
        if was.name != now.name:
            before = re.sub(rf"(?<!\w){re.escape(was.name)}(?!\w)", lambda _: now.name, before)
        if (old.head, was.signature) != (new.head, now.signature):
            how.append("signature")
            before, after = _body(old, before), _body(new, after)
        return [*how, "body"] if before != after else how

    def _pair(self, old: Entity, new: Entity) -> None:
        self.successors[old] = new
        self._taken.add(new)
        # Namesakes are numbered in order, so their code tells them apart better than their ids.
        for key in (
            lambda e: (_place(e), e.code),
            lambda e: (_place(e), e.node.local_id),
            _place,
        ):
            self._by_key(old.children, new.children, key)

    def _by_key(
        self, olds: list[Entity], news: list[Entity], key: Callable[[Entity], Hashable]
    ) -> None:
        waiting = _grouped((new for new in reversed(news) if new not in self._taken), key)
        for old in olds:
            if old not in self.successors and (found := waiting.get(key(old))):
                self._pair(old, found.pop())

    def _by_similarity(self, candidates: Iterable[tuple[Entity, Entity, float]]) -> None:
        """Pair candidates, most similar first. Each comes with its similarity threshold."""
        scored = [
            (similarity(old.bigrams, new.bigrams), need, old, new) for old, new, need in candidates
        ]
        scored.sort(key=lambda each: (-each[0], each[2].node.name != each[3].node.name))
        for score, need, old, new in scored:
            if score >= need and old not in self.successors and new not in self._taken:
                self._pair(old, new)

    def _file_candidates(
        self, olds: list[Entity], news: list[Entity]
    ) -> Iterator[tuple[Entity, Entity, float]]:
        news = [new for new in news if new not in self._taken]
        named = _grouped(news, lambda file: file.node.name)
        for old in (old for old in olds if old not in self.successors):
            may_be_renamed = len(news) <= _MAX_CANDIDATES and len(old.bigrams) >= _MIN_BIGRAMS
            candidates = news if may_be_renamed else named[old.node.name][:_MAX_CANDIDATES]
            names = {child.node.name for child in old.children}
            for new in candidates:
                shared = len(names.intersection(child.node.name for child in new.children))
                yield old, new, _MOVED if 2 * shared >= len(names) else _RENAMED

    def _symbol_candidates(self, are_containers: bool) -> Iterator[tuple[Entity, Entity, float]]:
        news = [new for new in self._new if new.parent and new not in self._taken]
        named, placed = _grouped(news, lambda e: e.node.name), _grouped(news, lambda e: e.parent)
        by_bigrams = _grouped(news, lambda e: e.bigrams)
        for old in self._old:
            if not old.parent or old in self.successors or bool(old.children) != are_containers:
                continue
            is_distinctive = len(old.bigrams) >= _MIN_BIGRAMS
            needs = dict.fromkeys(
                by_bigrams[old.bigrams][:_MAX_CANDIDATES] if is_distinctive else (), 1.0
            )
            for new in placed[self.successors.get(old.parent)][:_MAX_CANDIDATES]:
                if is_distinctive or _position(old) == _position(new):
                    needs[new] = _RENAMED if is_distinctive else 1.0
            for new in named[old.node.name][:_MAX_CANDIDATES]:
                if old.node.is_top_level or is_distinctive:
                    needs[new] = _MOVED if old.node.is_top_level else _RENAMED
            yield from ((old, new, need) for new, need in needs.items() if _kinds_match(old, new))


def _rest(entity: Entity, functions: set[str]) -> str:
    """The code without these functions' prototypes, as their definitions show the change."""
    language = source_language(entity.node.path or "")
    if entity.node.kind in CALLABLE_KINDS or not (language and language.headers):
        return entity.code
    code = _PROTOTYPE.sub(lambda m: "" if m[1] in functions else m[0], "\n".join(entity.lines))
    return " ".join(code.split())


def _flat(files: list[Entity]) -> list[Entity]:
    return [entity for file in files for entity in (file, *file.descendants())]


def _unpaired(entities: list[Entity], paired: Container[Entity]) -> Iterator[Entity]:
    """The outermost unpaired entities. A file is represented by its symbols, if it has any."""
    for entity in (each for each in entities if each not in paired):
        parent = entity.parent
        if (parent in paired or not parent.parent) if parent else not entity.children:
            yield entity


def _grouped(
    entities: Iterable[Entity], key: Callable[[Entity], Hashable]
) -> dict[Hashable, list[Entity]]:
    groups = defaultdict(list)
    for entity in entities:
        groups[key(entity)].append(entity)
    return groups


def _place(entity: Entity) -> tuple[str, str]:
    """An entity's name within its parent, plus its owner if it is declared outside that owner."""
    inside = entity.parent.node.qualified if entity.parent else ""
    return entity.node.owner.removeprefix(inside), entity.node.name


def _position(entity: Entity) -> int:
    return entity.parent.children.index(entity) if entity.parent else 0


def _kinds_match(old: Entity, new: Entity) -> bool:
    return old.node.kind == new.node.kind or {old.node.kind, new.node.kind} <= CALLABLE_KINDS


def _body(entity: Entity, code: str) -> str:
    """The code after the signature, without whitespace, since signatures are stored normalized."""
    code, signature = ("".join(s.split()).replace(",)", ")") for s in (code, entity.node.signature))
    code = code.removeprefix(entity.head)
    start = max(0, code.find(signature[:1]))
    same = takewhile(lambda pair: pair[0] == pair[1], zip(code[start:], signature, strict=False))
    return code[:start] + code[start + len(list(same)) :]

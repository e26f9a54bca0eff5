"""Give symbols and namespaces their ids and keys, which hold no position."""

import re
import zlib
from collections import Counter, defaultdict

from codeweft_model.facts import EXPORTS, TOP_LEVEL
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS
from codeweft_sitter.extract.scopes.scope_tree import Scope, Scopes, SymbolDraft
from codeweft_sitter.extract.syntax.captures import Captures, Match

_MAX_SUFFIX = 60


class Ids:
    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()
        self._taken = {TOP_LEVEL, EXPORTS}

    def unique(self, qualified: str) -> tuple[str, int]:
        """Return a unique id (with a suffix if it was taken) and its key."""
        self._seen[qualified] += 1
        if self._seen[qualified] > 1:
            return self.unique(f"{qualified}~{self._seen[qualified]}")
        key = zlib.crc32(qualified.encode())
        while key in self._taken:
            key = (key + 1) % 2**32
        self._taken.add(key)
        return qualified, key


def assign_ids(captures: Captures, scopes: Scopes, drafts: list[SymbolDraft]) -> None:
    unique = Ids().unique

    def prefix(scope: Scope) -> str:
        if scope.extended:
            return f"{captures.text(captures.last_name(scope.extended))}."
        owner = scope.owner()
        if owner and owner.kind == "module":  # it may share its name with a type
            return re.sub(r"~\d+$", "", qualify(owner)) + "."
        return f"{qualify(owner)}." if owner else ""

    def qualify(draft: SymbolDraft) -> str:
        if not draft.qualified:
            draft.qualified = draft.name  # in case it turns out to be its own owner
            suffix = _overload_suffix(captures, draft) if draft in overloaded else ""
            draft.qualified, draft.key = unique(prefix(draft.home) + draft.name + suffix)
        return draft.qualified

    overloaded = _overloaded(captures, drafts) if captures.language.overloads else set()
    if captures.language.declarations_coexist:
        # For the id without a suffix, prefer a method to a field, and either to a prototype.
        drafts = sorted(drafts, key=lambda d: (is_prototype(captures, d), d.kind in DATA_KINDS))
    for draft in drafts:
        qualify(draft)
    scopes.file.key, scopes.exports.key = TOP_LEVEL, EXPORTS
    for scope in scopes.all:
        if scope.key is None and (scope.members or scope.kind not in ("function", "block")):
            scope.key = unique(prefix(scope) + "{}")[1]


def is_prototype(captures: Captures, draft: SymbolDraft) -> bool:
    is_bare = draft.body is not None and draft.body.has("prototype")
    return is_bare or captures.marked(draft.extent, "prototype")


def _overloaded(captures: Captures, drafts: list[SymbolDraft]) -> set[SymbolDraft]:
    same_name: dict[object, list[SymbolDraft]] = defaultdict(list)
    for draft in drafts:
        if draft.kind in CALLABLE_KINDS:
            extended = draft.home.extended
            home = captures.text(captures.last_name(extended)) if extended else draft.home.owner()
            same_name[home, draft.name, is_prototype(captures, draft)].append(draft)
    return {draft for each in same_name.values() if len(each) > 1 for draft in each}


def _overload_suffix(captures: Captures, draft: SymbolDraft) -> str:
    """The suffix that distinguishes an overload: its trait, labels or parameter types."""
    parameters = draft.body.parameters if draft.body else []
    if draft.home.has("yields"):
        parts = [captures.text(base) for base in draft.home.bases]
    elif captures.language.argument_labels == "required":
        parts = [captures.text(each.part("label") or each.node) for each in parameters]
    else:
        parts = [_type_text(captures, each) for each in parameters]
    if draft.body and draft.body.has("also") and (receiver := draft.body.part("object")):
        parts.insert(0, captures.text(receiver))
    # A dot would read as the start of a member's name.
    text = re.sub(r"\w+(\.|::)|[\s.]", "", ",".join(parts))
    return f"({text[:_MAX_SUFFIX]})"


def _type_text(captures: Captures, parameter: Match) -> str:
    written = captures.text(parameter["type"]) if "type" in parameter.parts else "_"
    marks = "".join(each for each in captures.text(parameter.node) if each in "*&")
    return written + marks + "[]" * ("variadic" in parameter.rule.settings)

"""Give symbols and namespaces their ids and keys, which hold no position."""

import zlib
from collections import Counter

from codeweft_model.facts import EXPORTS, TOP_LEVEL
from codeweft_sitter.extract.captures import Captures
from codeweft_sitter.extract.scopes import Draft, Scope, Scopes


def give_ids(captures: Captures, scopes: Scopes, drafts: list[Draft]) -> None:
    seen: Counter[str] = Counter()
    taken = {TOP_LEVEL, EXPORTS}

    def unique(qualified: str) -> tuple[str, int]:
        seen[qualified] += 1
        if seen[qualified] > 1:
            return unique(f"{qualified}~{seen[qualified]}")
        key = zlib.crc32(qualified.encode())
        while key in taken:
            key = (key + 1) % 2**32
        taken.add(key)
        return qualified, key

    def prefix(scope: Scope) -> str:
        if scope.kind == "extension":
            return f"{captures.text(scope.node)}."
        owner = scope.owner()
        return f"{qualify(owner)}." if owner else ""

    def qualify(draft: Draft) -> str:
        if not draft.qualified:
            draft.qualified = draft.name  # in case it turns out to be its own owner
            draft.qualified, draft.key = unique(prefix(draft.home) + draft.name)
        return draft.qualified

    for draft in drafts:
        qualify(draft)
    scopes.file.key, scopes.exports.key = TOP_LEVEL, EXPORTS
    for scope in scopes.all:
        if scope.key is None and (scope.members or scope.kind not in ("function", "block")):
            scope.key = unique(prefix(scope) + "{}")[1]

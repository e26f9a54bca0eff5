"""The sites that a language server should be asked about."""

from collections.abc import Mapping

from codeweft_model import expressions as ex
from codeweft_model.facts import Reference
from codeweft_model.graph import Address, EdgeKind
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Object
from codeweft_sitter.resolve.link.linker import Linker
from codeweft_sitter.resolve.link.targets import INVOKING
from codeweft_sitter.resolve.resolver import Resolver

_TYPED: frozenset[EdgeKind] = frozenset({"type_ref", "extends", "implements"})
ASKABLE = INVOKING | _TYPED | {"references", "accesses"}


def _askable(file: SourceFile, declared: Mapping[str, int]) -> list[Reference]:
    """Those that may mean something of ours. `declared` counts the symbols of each name.

    A member that nothing here declares cannot be ours, but a bare name may be an alias.
    """
    builtins = file.language.builtins
    return [
        site
        for site in file.facts.sites
        if site.kind in ASKABLE and site.spelling != "local"
        if not file.symbols[site.owner].prototype
        if site.name in declared or (site.spelling != "member" and site.name not in builtins)
    ]


def all_references(
    resolver: Resolver, file: SourceFile, declared: Mapping[str, int]
) -> list[Reference]:
    """Where every type is declared, we see each alias, so what we take for outside is outside."""
    sites = _askable(file, declared)
    if not file.language.closed_types:
        return sites
    resolver.memo.begin_file()
    linker = Linker(resolver)

    def may_be_ours(site: Reference) -> bool:
        targets, is_complete = linker.outcome(file, site)
        return not is_complete or any(isinstance(end, Address) for _, end in targets)

    return [site for site in sites if site.name in declared or may_be_ours(site)]


def uncertain_references(
    resolver: Resolver, file: SourceFile, declared: Mapping[str, int]
) -> list[Reference]:
    """The calls and types that we could not settle, or that we may have settled wrongly."""
    resolver.memo.begin_file()
    linker, verdicts, found = Linker(resolver), dict[object, bool](), []
    for site in _askable(file, declared):
        if site.kind in INVOKING or site.kind in _TYPED:
            alike = site.kind, site.ref, site.spelling, site.arguments
            if alike not in verdicts:
                verdicts[alike] = _is_uncertain(linker, file, site, declared.get(site.name, 0))
            if verdicts[alike]:
                found.append(site)
    return found


def _is_uncertain(linker: Linker, file: SourceFile, site: Reference, namesakes: int) -> bool:
    targets, is_complete = linker.outcome(file, site)
    ours = [(kind, end) for kind, end in targets if isinstance(end, Address)]
    if not is_complete or len(ours) > len(dict(ours)):  # a union, or one for each platform
        return True
    callee = file.facts.expressions[site.ref]
    if site.kind not in INVOKING or not isinstance(callee, ex.Member):
        return False
    if not ours and _has_our_type(linker, file, callee.of):  # it seemed to inherit the member
        return True
    # A mistake in the receiver's type matters only if it could lead to something else.
    has_rival = namesakes > len(dict(ours)) or site.name in file.language.common_methods
    return has_rival and _is_inferred(file, callee.of)


def _has_our_type(linker: Linker, file: SourceFile, ref: ex.Ref) -> bool:
    types = linker.resolver.types
    receiver = types.dereference(types.evaluate(file, ref))
    return isinstance(receiver, Object) and bool(receiver.file.path)


def _is_inferred(file: SourceFile, ref: ex.Ref) -> bool:
    """Whether the type of an expression rests on more than what is declared."""
    while True:
        match file.facts.expressions[ref]:
            case ex.Either() | ex.First() | ex.Parameter():  # what flows in, or is called back
                return True
            case ex.Member(of) if isinstance(file.facts.expressions[of], ex.Module):
                return False
            case ex.Member(of) | ex.Call(of) | ex.Index(of) | ex.Item(of) | ex.Through(of):
                if file.language.assignment_changes_type:  # then little is declared
                    return True
                ref = of
            case _:
                return False

"""The references to send to a language server."""

from collections.abc import Iterator, Mapping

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


def _server_candidates(file: SourceFile, declared: Mapping[str, int]) -> list[Reference]:
    """The references that may target the repository. `declared` counts symbols by name.

    A member that the repository never declares is external, but a bare name may be an alias.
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
    """Every reference worth sending. With `closed_types`, a static result of "external" is
    reliable, so those are skipped unless the repository declares the same name.
    """
    sites = _server_candidates(file, declared)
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
    """The calls and type references that static resolution missed or may have got wrong."""
    resolver.memo.begin_file()
    linker, verdicts, found = Linker(resolver), dict[object, bool](), []
    for site in _server_candidates(file, declared):
        if site.kind in INVOKING or site.kind in _TYPED:
            alike = site.kind, site.ref, site.spelling, site.arguments
            if alike not in verdicts:
                verdicts[alike] = _is_uncertain(linker, file, site, declared.get(site.name, 0))
            if verdicts[alike]:
                found.append(site)
    return found


def resolved_references(resolver: Resolver, file: SourceFile) -> Iterator[Reference]:
    """The calls and type references that surely lead to a symbol of the repository."""
    resolver.memo.begin_file()
    linker = Linker(resolver)
    for site in file.facts.sites:
        if site.kind in INVOKING | _TYPED and site.spelling != "local":
            targets, is_complete = linker.outcome(file, site)
            is_ours = any(isinstance(end, Address) for _, end in targets)
            if is_complete and is_ours and not _is_uncertain(linker, file, site, 2):
                yield site


def _is_uncertain(linker: Linker, file: SourceFile, site: Reference, namesakes: int) -> bool:
    targets, is_complete = linker.outcome(file, site)
    ours = [(kind, end) for kind, end in targets if isinstance(end, Address)]
    if not is_complete or len(ours) > len(dict(ours)):  # a union, or one for each platform
        return True
    callee = file.facts.expressions[site.ref]
    if site.kind not in INVOKING or not isinstance(callee, ex.Member):
        return False
    if not ours and _has_our_type(linker, file, callee.of):  # it seemed to inherit the member
        # Where overloads are inherited, the search has already covered every base.
        return file.language.overloads != "inherited" or _is_inferred(file, callee.of)
    # A wrong receiver type matters only if it could lead to another target.
    has_rival = namesakes > len(dict(ours)) or site.name in file.language.common_methods
    return has_rival and _is_inferred(file, callee.of)


def _has_our_type(linker: Linker, file: SourceFile, ref: ex.Ref) -> bool:
    types = linker.resolver.types
    receiver = types.dereference(types.evaluate(file, ref))
    return isinstance(receiver, Object) and bool(receiver.file.path)


def _is_inferred(file: SourceFile, ref: ex.Ref) -> bool:
    """Whether an expression's type depends on inference, and not only on declarations."""
    while True:
        match file.facts.expressions[ref]:
            case ex.Either() | ex.First() | ex.Parameter():  # what flows in, or is called back
                return True
            case ex.Member(of) if isinstance(file.facts.expressions[of], ex.Module):
                return False
            case ex.Member(of) | ex.Call(of) | ex.Index(of) | ex.Item(of) | ex.Through(of):
                if file.language.assignment_changes_type:  # such languages declare few types
                    return True
                ref = of
            case _:
                return False

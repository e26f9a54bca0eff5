"""Calls whose arguments do not fit the function, by number or by name."""

from collections.abc import Iterator, Sequence

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.expressions import TRAILING, Formal
from codeweft_model.facts import Reference
from codeweft_model.graph import TYPE_KINDS
from codeweft_sitter.language import Checks
from codeweft_sitter.resolve.checks.base import Check, Problem, decorators, listed, named_calls
from codeweft_sitter.resolve.checks.records import Records
from codeweft_sitter.resolve.core.argument_matching import parameters_for
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    Function,
    Object,
    Super,
    Tuple,
    Value,
    is_function,
    options,
)


class Arguments(Check):
    def problems(self, file: SourceFile) -> Iterator[Problem]:
        if not file.language.checks.arguments:
            return
        for call, site in (*named_calls(file), *_applied_decorators(file)):
            if call.kind not in ("call", "new") or self._has_unknown_count(file, call):
                continue
            if site.name.endswith("="):  # an assignment passes its value
                continue
            callees = self._callees(file, site)
            if self._may_be_implicit(file, call, callees):
                continue
            whys = [self._why(file, call, site, each) for each in callees]
            if whys and all(whys):
                why = whys[0] if len(set(whys)) == 1 else "no overload takes these arguments"
                subject = self.address(callees[0])
                yield Problem("calls", call.owner, call.line, call.column, subject, why)

    def _may_be_implicit(self, file: SourceFile, call: tm.Call, callees: list[Declaration]) -> bool:
        """Whether the call may mean an overload that the repository does not declare."""
        language = file.language
        if not (language.overloads and callees):
            return False
        first = callees[0]
        if language.headers and first.symbol.kind == "constructor":
            # A copy, or `new T*[n]`, which the grammar misreads.
            return len(call.arguments) == 1 or (file.facts.has_errors and not call.arguments)
        if language.retroactive_conformance and first.key in first.file.added:
            return not self.resolver.prototypes.owner(first)
        root = self.resolver.types.library_instance(language, language.protocols.root_type)
        return bool(self.resolver.members.declared(root, first.symbol.name))

    def _has_unknown_count(self, file: SourceFile, call: tm.Call) -> bool:
        if {tm.SPREAD, tm.SPREAD_FIELDS} & {*call.labels}:
            return True
        if not (file.language.checks.spreads_results and len(call.arguments) == 1):
            return False
        inner = file.terms.table[call.arguments[0]]
        if type(inner) is not tm.Call or (inner.line, inner.column) < (call.line, call.column):
            return False
        if inner.site == tm.NO_SITE:
            return True
        callee = self.resolver.types.value(file, file.facts.sites[inner.site].ref)
        result = self.resolver.calls.result(callee)
        is_ours = isinstance(callee, Function | Object)
        return not is_ours or result is UNKNOWN or isinstance(result, Tuple)

    def _callees(self, file: SourceFile, site: Reference) -> list[Declaration]:
        """Every function or record that a call can mean, or none if one of them is unknown."""
        types, construct = self.resolver.types, file.language.protocols.construct
        named = types.named(file, site.ref)
        if isinstance(named, Super):
            return self.ours(self.resolver.members.member(named, construct, file))
        if site.spelling == "local" and not is_function(named):
            return []
        if file.language.overloads and self._may_have_other_overloads(file, site):
            return []
        found: list[Declaration] = []
        for each in self.ours(named):
            made = types.dereference(each)
            if self.may_be_replaced(each.file, each.key):
                return []
            if is_function(each):
                found.append(each)
            elif each.symbol.kind in TYPE_KINDS and isinstance(made, Object) and construct:
                if not (constructors := self._constructors(each, made)):
                    return []
                found += constructors
            else:
                return []
        return found

    def _constructors(self, declared: Declaration, made: Object) -> list[Declaration]:
        language = made.file.language
        if language.overloads and decorators(made.file, declared.key):
            return []  # an annotation may generate more
        if language.retroactive_conformance or (
            language.headers and declared.symbol.kind != "class"
        ):
            return []
        if language.checks.plain_decorators is not None and self.has_catch_all(made):
            return []
        # An external base that comes first may have the constructor.
        for each in self.resolver.ancestry.ancestors(made.file, made.namespace):
            if not (isinstance(each, Object) and each.file.path):
                break
            if found := self.members(each, language.protocols.construct):
                return [] if any(self.may_be_replaced(d.file, d.key) for d in found) else found
            if language.overloads:
                return []
        return [declared] if Records(self.resolver).of(made) else []

    def _may_have_other_overloads(self, file: SourceFile, site: Reference) -> bool:
        """Whether an external base or a library's extension may have a method of the name."""
        callee = file.facts.expressions[site.ref]
        if site.kind != "calls" or file.language.overloads != "inherited":
            return False
        if isinstance(callee, ex.Member):
            receivers = options(self.resolver.types.value(file, callee.of))
        else:
            within = callee.within if isinstance(callee, ex.Name) else ex.OPAQUE
            around = self.resolver.types.value(file, within)
            receivers = around.items if isinstance(around, Tuple) else ()
        holders = filter(None, map(self.resolver.members.holder, receivers))
        is_open = any(not self.ancestors(each)[1] for each in holders)
        return is_open and not self._overloads_are_ours(file, site)

    def _overloads_are_ours(self, file: SourceFile, site: Reference) -> bool:
        """A name that no library is likely to use: it has several words, or is not public."""
        named = self.ours(self.resolver.types.named(file, site.ref))
        return site.name not in file.language.common_methods and not any(
            each.symbol.public for each in named
        )

    def _why(self, file: SourceFile, call: tm.Call, site: Reference, callee: Declaration) -> str:
        """Why the arguments do not fit. Empty if they do, or if that cannot be told."""
        checks, labels = callee.file.language.checks, call.labels or ("",) * len(call.arguments)
        labels = labels[checks.leading_arguments.get(site.name, 0) :]
        function = self.resolver.types.dereference(callee)
        if isinstance(function, Object):
            records = Records(self.resolver)
            formals = (record := records.of(function)) and records.formals(record)
            return mismatch(formals, labels, checks) if formals else ""
        if not (isinstance(function, Function) and checks.arguments):
            return ""
        if callee.file.language.open_classes and _is_declared_by_a_call(callee):
            return ""
        if site.spelling == "bare" and callee.file is file and callee.key in file.terms.variables:
            return ""  # it only reads a variable that holds a function
        if callee.file.language.host and _may_be_untyped(callee):
            return ""
        whys = []
        for signature in self.resolver.callables.signatures_of(function):
            if signature.formals is None or _takes_anything(callee, signature):
                return ""
            if self._lacks_receiver(file, site, callee, signature):
                return ""
            formals = self._formals(file, site, callee, signature)
            why = "" if formals is None else mismatch(formals, labels, checks)
            if site.arguments is not None:  # overload resolution has the language's own rules
                if parameters_for(function, signature, file, site.arguments) is not None:
                    return ""
                why = why or "its parameters do not take these arguments"
            whys.append(why)
        return (
            ""
            if not all(whys)
            else whys[0]
            if len(whys) == 1
            else "no overload takes these arguments"
        )

    def _lacks_receiver(
        self, file: SourceFile, site: Reference, callee: Declaration, signature: ex.Signature
    ) -> bool:
        """In Rust, `x.f()` cannot mean a function without `self`, so it means a trait's."""
        language, written = callee.file.language, file.facts.expressions[site.ref]
        if (
            language.overloads != "own"
            or language.extension_style != "members"
            or signature.receiver
        ):
            return False
        return isinstance(written, ex.Member) and self._is_instance(
            self.resolver.types.value(file, written.of)
        )

    def _formals(
        self, file: SourceFile, site: Reference, callee: Declaration, signature: ex.Signature
    ) -> list[Formal] | None:
        """The parameters that this call must fill, or None if that cannot be told."""
        formals, checks = list(signature.formals or ()), callee.file.language.checks
        if checks.omissible_type:
            for position, ref in enumerate(signature.parameters):
                if _may_be_omitted(callee, signature, ref):
                    formals[position] = Formal(formals[position].name, formals[position].kind, True)
        if not checks.explicit_receiver:
            return formals
        is_member = callee.symbol.kind != "function"
        declares_receiver = any(f.declares_receiver for f in _definitions(callee))
        if checks.plain_decorators is not None:  # the receiver is known by its name alone
            marks = {each.name for each in decorators(callee.file, callee.key)}
            if "staticmethod" in marks:
                return None if declares_receiver else formals
            if "classmethod" in marks:
                return (
                    formals
                    if not formals or formals[0].name in ("", *_after_receiver(callee))
                    else None
                )
            if is_member != declares_receiver:
                return None
        if not is_member or (
            callee.symbol.kind == "constructor" and site.name != callee.symbol.name
        ):
            return formals
        written = file.facts.expressions[site.ref]
        if not isinstance(written, ex.Member):
            return None
        return formals if self._is_instance(self.resolver.types.value(file, written.of)) else None

    def _is_instance(self, receiver: Value) -> bool:
        holders = map(self.resolver.members.holder, options(receiver))
        return all(each and each.is_instance for each in holders)


def mismatch(formals: Sequence[Formal], labels: Sequence[str], checks: Checks) -> str:
    """Why arguments with these labels do not fit the parameters. Empty if they fit."""
    kinds = {each.kind for each in formals}
    positional = [each for each in formals if each.kind in ("positional", "either")]
    keywords = [label for label in labels if label and label != TRAILING]
    count = labels.count("")
    if checks.keywords_are_a_hash and keywords and not kinds & {"keyword", "keywords"}:
        count, keywords = count + 1, []
    by_name = {each.name for each in formals if each.kind in ("either", "keyword")}
    unknown = [name for name in keywords if name not in by_name]
    if unknown and "keywords" not in kinds and (checks.arguments == "exact" or "rest" not in kinds):
        return f"has no parameter {listed(unknown)}"
    if count > len(positional) and "rest" not in kinds and checks.arguments == "exact":
        noun = "positional " * ("keyword" in kinds) + "argument" + "s" * (len(positional) != 1)
        return f"takes {len(positional)} {noun}, not {count}"
    if twice := [f.name for f in positional[:count] if f.kind == "either" and f.name in keywords]:
        return f"is given {listed(twice)} twice"
    # An optional parameter before a required one takes an argument only if there are enough.
    needed = [each for each in positional if not each.is_optional][count:]
    needed += [each for each in formals if each.kind == "keyword" and not each.is_optional]
    missing = [each for each in needed if each.name not in by_name.intersection(keywords)]
    names = (each.name or f"number {formals.index(each) + 1}" for each in missing)
    return f"needs the argument{'s' * (len(missing) > 1)} {listed(names)}" if missing else ""


def _applied_decorators(file: SourceFile) -> Iterator[tuple[tm.Call, Reference]]:
    """`@name` calls `name` with what it decorates."""
    for each in file.terms.decorations if file.language.checks.plain_decorators else ():
        if isinstance(file.terms.table[each.value], tm.Named | tm.Attribute):
            site = file.facts.sites[each.site]
            place = site.owner, site.line, site.column
            yield tm.Call(each.value, (tm.UNTRACKED,), each.site, *place), site


def _definitions(callee: Declaration) -> list[tm.Function]:
    return [each for each in callee.file.terms.functions if each.symbol == callee.key]


def _after_receiver(callee: Declaration) -> list[str]:
    """The names in a signature after its first, which is the receiver's."""
    rest = callee.symbol.signature.partition(",")[2]
    return "".join(each if each.isalnum() or each == "_" else " " for each in rest).split()


def _is_declared_by_a_call(callee: Declaration) -> bool:
    """The parameters of `define_method(:a) { |b| }` are its block's, and not the symbol's."""
    symbol = callee.symbol
    sites = (each for each in callee.file.facts.sites if each.owner == symbol.key)
    return any((each.line, each.column) < (symbol.line, symbol.column) for each in sites)


def _takes_anything(callee: Declaration, signature: ex.Signature) -> bool:
    """C's `f()` leaves its parameters unspecified, and a macro splits arguments by other rules."""
    language, symbol = callee.file.language, callee.symbol
    if not language.headers:
        return False
    is_unspecified = not (
        language.overloads or signature.parameters or "(void)" in symbol.signature
    )
    is_macro = (
        symbol.kind == "function" and not any(signature.parameters) and ":" not in symbol.signature
    )
    return is_unspecified or is_macro


def _may_be_omitted(callee: Declaration, signature: ex.Signature, ref: ex.Ref) -> bool:
    """Whether a parameter's type is `void`, or a variable of its class that may stand for it."""
    expressions, word = callee.file.facts.expressions, callee.file.language.checks.omissible_type
    annotation = expressions[ref]
    declared = expressions[annotation.of] if isinstance(annotation, ex.Instance) else annotation
    if isinstance(declared, ex.TypeVariable):
        return declared.name not in signature.generics and callee.symbol.kind != "constructor"
    written = callee.symbol.signature.rpartition(")")[0].replace(f"=> {word}", "")
    return isinstance(declared, ex.Opaque | ex.Either | ex.Nothing) and word in written


def _may_be_untyped(callee: Declaration) -> bool:
    """A component's script is read as TypeScript, but may be JavaScript, which checks nothing."""
    return not callee.file.language.open_classes and ":" not in callee.symbol.signature

"""Which parameter takes each argument of a call."""

from codeweft_model import expressions as ex
from codeweft_model.expressions import BOUND, OPAQUE, RECEIVER, TRAILING, Ref
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    Function,
)


def parameters_for(
    function: Function, signature: ex.Signature, caller: SourceFile, arguments: tuple[Ref, ...]
) -> list[Ref] | None:
    """The type of the parameter that takes each argument, or None if the call does not fit."""
    types, labels, required = signature.parameters, signature.labels, signature.required
    if signature.receiver and BOUND not in dict(function.generics):
        types, labels, required = (signature.receiver, *types), ("", *labels), required + 1
    if len(arguments) < required:
        return None
    if function.file.language.argument_labels == "required":
        return _in_order(function, signature, caller, arguments)
    found, position = [], 0
    for argument in (caller.facts.expressions[ref] for ref in arguments):
        label = argument.label if isinstance(argument, ex.Labelled) else ""
        if label == TRAILING:
            position = max(position, len(types) - 1)
        elif label and label not in labels:
            return None
        elif label:
            position = labels.index(label)
        if position >= len(types) and not signature.variadic:
            return None
        found.append(types[min(position, len(types) - 1)] if types else OPAQUE)
        position += 1
    return found


def parameter_at(
    function: Function,
    signature: ex.Signature,
    position: int,
    caller: SourceFile,
    arguments: tuple[Ref, ...],
) -> Ref | None:
    if position == RECEIVER:
        return signature.receiver
    taking = parameters_for(function, signature, caller, arguments) if arguments else None
    given = caller.facts.expressions[arguments[position]] if position < len(arguments) else None
    if (
        taking is None
        and isinstance(given, ex.Labelled)
        and signature.labels
        and given.label != TRAILING
    ):
        return dict(zip(signature.labels, signature.parameters, strict=False)).get(given.label)
    types = taking or signature.parameters
    return (
        types[min(position, len(types) - 1)]
        if position < len(types) or (types and signature.variadic)
        else None
    )


def _in_order(
    function: Function, signature: ex.Signature, caller: SourceFile, arguments: tuple[Ref, ...]
) -> list[Ref] | None:
    """Match arguments in languages where a call must give each label, in parameter order."""
    written = (caller.facts.expressions[ref] for ref in arguments)
    given = [each.label if isinstance(each, ex.Labelled) else "" for each in written]
    labels, optional = signature.labels, signature.optional
    taken: list[int] = []
    left = list(range(len(labels)))
    for label in (each for each in given if each != TRAILING):
        following = next(
            (each for each in left if labels[each] == label or each not in optional), None
        )
        if following is not None and labels[following] == label:
            taken.append(following)
            left = left[left.index(following) + 1 :]
        elif signature.variadic and not label and taken and taken[-1] in optional:
            taken.append(taken[-1])
        else:
            return None

    def need(position: int) -> tuple[bool, bool]:
        return position in optional, not _is_function_type(function, signature.parameters[position])

    blocks = given.count(TRAILING)
    left.sort(key=need)
    if blocks > len(left) or any(each not in optional for each in left[blocks:]):
        return None
    return [signature.parameters[each] for each in (*taken, *sorted(left[:blocks]))]


def _is_function_type(function: Function, ref: Ref) -> bool:
    expressions = function.file.facts.expressions
    annotation = expressions[ref]
    return isinstance(annotation, ex.Instance) and type(expressions[annotation.of]) is ex.Function

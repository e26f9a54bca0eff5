"""The routes and mounts that a matched rule declares. The join adds up their prefixes."""

import re
from collections.abc import Iterator
from itertools import product

from codeweft_model import terms as tm
from codeweft_model.endpoints import (
    ANY_METHOD,
    MOUNT,
    ROUTE,
    UNKNOWN_PART,
    Mount,
    Route,
    RouterKind,
)
from codeweft_sitter.frameworks import each_of
from codeweft_sitter.resolve.core.values import Module
from codeweft_sitter.resolve.rules.handlers import Handler, handlers
from codeweft_sitter.resolve.rules.match import Match, Matcher
from codeweft_sitter.resolve.rules.output import Output
from codeweft_sitter.resolve.rules.steps import ancestors, class_named
from codeweft_sitter.resolve.rules.values import (
    UNTYPED,
    Block,
    Code,
    Expression,
    Literal,
    Thing,
    Value,
    address_of,
    id_of,
)

_VERB = re.compile("get|post|put|patch|delete|head|options", re.IGNORECASE)
_WITH_METHOD = re.compile(r"([A-Z]+) +(.*)")
_GROUP = re.compile(r"\((?:\?P?<(\w+)>)?(?:[^()]|\([^()]*\))*\)")
_MAX_DEPTH = 7


def methods_of(match: Match) -> list[str]:
    """The HTTP methods that the rule's `method` spells, as `GetMapping` and `MethodGet` do."""
    found: list[str] = []
    for each in match.matcher.flattened(match.select(match.rule.method)):
        text = each.name.rpartition(".")[2] if isinstance(each, Thing) else each
        verbs = _VERB.findall(text) if isinstance(text, str) else []
        is_known = isinstance(each, str) and UNKNOWN_PART not in each
        found += [verb.upper() for verb in verbs] or [ANY_METHOD if is_known else UNKNOWN_PART]
    return list(dict.fromkeys(found)) or [ANY_METHOD]


def routers(matcher: Matcher, values: list[Value], depth: int = 0) -> list[str]:
    """The ids of the routers among some values, in their lists, or given to a middleware.

    A library's own router has an empty id.
    """
    found: list[str] = []
    for value in values if depth < _MAX_DEPTH else ():
        own: list[str] = []
        for each in matcher.values(value):
            if isinstance(each, Literal):
                own += routers(matcher, matcher.items(each), depth + 1)
            elif isinstance(each, Module):
                own += routers(matcher, matcher.field(each, "default"), depth + 1) or [each.path]
            elif isinstance(each, Thing):
                own += _router_id(matcher, each)
            elif isinstance(each, Code) and each is value and each.symbol and each.is_class:
                own.append(id_of(each.symbol))
        if not own and isinstance(value, Expression):
            own = routers(matcher, _within(matcher, value), depth + 1)
        found += own
    return list(dict.fromkeys(found))


def _within(matcher: Matcher, at: Expression) -> list[Value]:
    """The expressions whose routers a sum of lists, a middleware or a function may pass on."""
    found: list[Value] = []
    match at.term:
        case tm.Joined(parts) | tm.OneOf(parts):
            found += map(at.at, parts)
        case tm.Call(callee, arguments):
            found += map(at.at, arguments)
            functions = (each for each in matcher.values(at.at(callee)) if isinstance(each, Code))
            found += filter(None, (matcher.entered(at, each) for each in functions))
    return [each for each in found if not _is_untyped(matcher, each)]


def _is_untyped(matcher: Matcher, value: Value) -> bool:
    return any(isinstance(v, Thing) and v.name == UNTYPED for v in matcher.values(value))


def _router_id(matcher: Matcher, thing: Thing) -> list[str]:
    kinds = matcher.rules.router_kinds
    if thing.name in kinds or thing.name == "file":
        return [thing.id]
    if thing.of_class and thing.id:
        bases = ancestors(matcher, thing.of_class)
        return [thing.id] * any(isinstance(b, Thing) and b.name in kinds for b in bases)
    owner = thing.receiver  # as in `router.urls`
    return [owner.id] if owner and owner.name in kinds and owner.name != UNTYPED else []


def declare(match: Match, output: Output) -> None:
    """A rule with both `mounts` and a handler mounts a router, and routes to anything else."""
    rule, parents = match.rule, _parents(match)
    if rule.mounts:
        given = match.select(rule.mounts)
        children = _children(match, given)
        if children or not rule.provides:
            _mount(match, parents, children or [""] * _is_lost(match, given), output)
            return
    for router, kind in parents:
        _route(match, router, kind, output)


def _parents(match: Match) -> list[tuple[str, RouterKind]]:
    if not match.rule.router:
        return [("", "application")]
    found: list[tuple[str, RouterKind]] = []
    for each in match.matcher.all(match.select(match.rule.router)):
        if isinstance(each, Thing):
            kind = each.router_kind or match.matcher.rules.router_kinds.get(each.name, "router")
            found.append((each.id, kind))
        elif isinstance(each, Code) and each.symbol:
            found.append((id_of(each.symbol), "application"))
    return found


def _children(match: Match, given: list[Value]) -> list[str]:
    if match.rule.mounts in ("$result", "$project"):
        return [each.id for each in given if isinstance(each, Thing)]
    if match.rule.provides:  # a parameter is more often a handler than a router
        given = [each for each in given if not _is_untyped(match.matcher, each)]
    return routers(match.matcher, given)


def _is_lost(match: Match, given: list[Value]) -> bool:
    """Whether something unknown is mounted under a prefix."""
    is_unknown = any(
        isinstance(v, Thing) and not (v.name or v.of_class) for v in match.matcher.all(given)
    )
    return is_unknown and any(_prefixes(match))


def _prefixes(match: Match) -> list[str]:
    given = match.texts(match.rule.prefix) if match.rule.prefix else []
    return [_path(match, text, is_prefix=True) for text in _known(given)]


def _known(texts: list[str]) -> list[str]:
    """Of a constant and a setting that may replace it, keep the constant."""
    return [text for text in texts if UNKNOWN_PART not in text] or texts


def _mount(
    match: Match, parents: list[tuple[str, RouterKind]], children: list[str], output: Output
) -> None:
    prefixes, mode = _prefixes(match), match.rule.mode
    if mode == "replaces" and not prefixes:
        mode = "adds"
    is_lost = children == [""] and not routers(match.matcher, match.select(match.rule.mounts))
    name = "" if match.rule.provides else match.given_name()
    for parent, _ in parents:
        for child in children if is_lost else filter(None, children):
            for prefix in prefixes or [""]:
                mount = Mount(parent, child, mode, match.framework.name, name)
                output.add(MOUNT, prefix, "provides", None, match.place[1:], mount)


def _route(match: Match, router: str, kind: RouterKind, output: Output) -> None:
    rule, (_, line, column) = match.rule, match.place
    found = _handlers(match)
    tokens = tuple((token, t) for token, s in rule.tokens.items() for t in match.texts(s)[:1])
    keys, prefixes = (
        _known(match.texts(rule.key)),
        ([] if rule.mounts else _prefixes(match)) or [""],
    )
    if kind == "untyped":
        keys = [key for key in keys if found and key[:1] in ("/", "*", "")]
        if rule.decorator or match.framework.name in output.file.facts.frameworks:
            kind = "router"
    for prefix, key in product(prefixes, keys):
        spelled = _WITH_METHOD.fullmatch(key)
        methods, written = ([spelled[1]], spelled[2]) if spelled else (methods_of(match), key)
        for method, suffix, handler, action in _actions(match, methods, found):
            path = prefix + _path(match, written + suffix)
            for token, text in tokens:
                path = path.replace(token, text)
            anchor, end, symbol = 0, line, None
            if isinstance(handler, Code) and handler.symbol:
                symbol = address_of(handler.symbol)
            elif isinstance(handler, Block) and handler.file is output.file:
                anchor, end = output.anchor(handler.span, f"{method} {path}"), handler.span[2]
            name = match.given_name(action)
            route = Route(method, router, kind, match.framework.name, anchor, max(end, line), name)
            output.add(ROUTE, path, "provides", symbol, (line, column), route)


def _handlers(match: Match) -> list[Handler]:
    matcher, rule = match.matcher, match.rule
    names = match.texts(rule.controller) if rule.controller else []
    classes = [each for name in names for each in class_named(matcher, name)]
    declared = "$symbol" if rule.decorator or rule.file else ""
    found = handlers(matcher, classes or match.select(rule.symbol or declared))
    if actions := rule.action and match.texts(rule.action):
        return handlers(matcher, [v for h in found for a in actions for v in matcher.field(h, a)])
    return found


def _actions(
    match: Match, methods: list[str], found: list[Handler]
) -> Iterator[tuple[str, str, Handler | None, str]]:
    """Each method, what it adds to the path, its handler and, for a class, the action's name."""
    for handler in found or (None,):
        is_class = isinstance(handler, Code) and handler.is_class and match.rule.actions
        actions = (
            list(_class_actions(match, handler)) if is_class and isinstance(handler, Code) else []
        )
        for spelled, action, name in actions:
            method, _, suffix = spelled.partition(" ")
            yield from ((m, suffix, action, name) for m in ([method] if method else methods))
        if not actions and not any(" " in str(each) for each in match.rule.actions.values()):
            yield from ((method, "", handler, "") for method in methods)


def _class_actions(match: Match, handler: Code) -> Iterator[tuple[str, Code, str]]:
    """The class stands for an action that it inherits from the library."""
    rule, matcher = match.rule, match.matcher
    bases = [b.name.rpartition(".")[2] for b in ancestors(matcher, handler) if isinstance(b, Thing)]
    inherited = {
        name
        for pattern, names in rule.inherited.items()
        if any(re.fullmatch(pattern, base) for base in bases)
        for name in names
    }
    only = match.texts(rule.only) if match.select(rule.only) else list(rule.actions)
    without = match.texts(rule.without) if rule.without else []
    for name, spelled in rule.actions.items():
        if name in only and name not in without:
            own = [each for each in matcher.field(handler, name) if isinstance(each, Code)]
            for action in own[:1] or [handler] * (name in inherited):
                yield from ((each, action, name) for each in each_of(spelled))


def _path(match: Match, text: str, is_prefix: bool = False) -> str:
    if match.rule.omits:
        text = re.sub(match.rule.omits, "", text).removesuffix("/")
    if match.rule.is_regex:
        text = _GROUP.sub(lambda group: f"<{group[1] or 'arg'}>", text.removeprefix("^"))
        text = re.sub(r"\\+(.)", r"\1", re.sub(r"(\$|\\Z)$", "", text)).replace("/?", "/")
    if match.framework.concatenates:
        return text
    inner = text.strip("/")
    return f"/{inner}{'/' * (text.endswith('/') and not is_prefix)}" if inner else ""

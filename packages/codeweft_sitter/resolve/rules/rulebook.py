"""The rules of the frameworks that a repository uses, by the full names that they match."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from codeweft_model.endpoints import HTTP, SETTING, TEMPLATE, RouterKind
from codeweft_sitter.frameworks import FORMS, Framework, Names, Rule, each_of
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.rules.values import UNTYPED

PASSED_ON = SETTING, TEMPLATE  # the kinds of key that are followed into a project's wrappers

_CHOICE = re.compile(r"\{([^{}]*)\}")
_ROUTER_TYPES: tuple[RouterKind, ...] = "router", "application"
_MODULE = "$module"
_NOT_PART_OF_NAME = re.compile(r"\(\)|\.default\b|^node:|/v\d+(?=\.|$)")


class Entry(NamedTuple):
    framework: Framework
    rule: Rule
    is_implicit: bool  # it holds only in a file that mentions the framework
    captures: tuple[str, ...] = ()  # what each `*` of the name stands for


def plain_name(name: str) -> str:
    """A library's name as rules write it: without calls, a default export or a major version."""
    return _NOT_PART_OF_NAME.sub("", name)


def type_name(framework: Framework, name: str) -> str:
    return f"{framework.name}:{name}"


class Rulebook:
    def __init__(self, frameworks: tuple[Framework, ...]) -> None:
        self.frameworks = frameworks
        self.modules = {module for each in frameworks for module in _choices(each.modules)}
        self._packages = {module.partition(".")[0] for module in self.modules}
        self.last_names: dict[str, set[str]] = {form: set() for form in FORMS}
        self._last_patterns: dict[str, list[str]] = {form: [] for form in FORMS}
        self._is_candidate: dict[tuple[str, str], bool] = {}
        self.router_kinds: dict[str, RouterKind] = {UNTYPED: "untyped"}
        self._exact: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._patterns: dict[str, list[tuple[re.Pattern[str], Entry]]] = defaultdict(list)
        self._found: dict[tuple[str, str], list[Entry]] = {}
        rules = [(each, rule) for each in frameworks for rule in each.rules]
        self.sends_requests = any(rule.uses == HTTP for _, rule in rules)
        self.has_attributes = any(rule.attributes for _, rule in rules)
        self.constants = {
            full: text
            for each in frameworks
            for name, text in each.constants.items()
            for full, _ in _qualified(each, name)
        }
        generated = (each.generated for each in frameworks if each.generated)
        self.generated = re.compile("|".join(generated) or "(?!)")
        self._serving = {each.name for each, rule in rules if rule.router.startswith("$receiver")}
        # The members that start a `spelled` name whose result a rule gives.
        self.spelled_results = {
            name.partition(".")[0] for _, r in rules if r.returns for name in _choices(r.spelled)
        }
        self._with_members = {each.name for each, rule in rules if rule.member}
        self._passing = {each.name for each, rule in rules if rule.uses in PASSED_ON}
        for framework in frameworks:
            for kind in _ROUTER_TYPES:
                for name, _ in _members_of(framework, kind) if kind in framework.types else ():
                    self.router_kinds[name] = "untyped" if name == UNTYPED else kind
            for rule in framework.rules:
                for form in FORMS:
                    self._add(framework, rule, form)

    def _add(self, framework: Framework, rule: Rule, form: str) -> None:
        names = _choices(getattr(rule, form))
        if form in ("variable", "spelled", "declared"):  # these have no module
            full = [(name, False) for name in names]
        else:
            full = [each for name in names for each in _full_names(framework, name)]
        for name, is_implicit in dict.fromkeys(full):
            entry, last = Entry(framework, rule, is_implicit), re.split(r"[./:]", name)[-1]
            if "*" in name:
                pattern = re.escape(name).replace(r"\*\*", "(.*)").replace(r"\*", r"([^.]*)")
                self._patterns[form].append((re.compile(pattern), entry))
            else:
                self._exact[form, name].append(entry)
            if form == "spelled" and rule.returns:
                continue  # it is matched only where its value is needed
            if "*" not in last:
                self.last_names[form].add(last)
            elif rule.provides or rule.uses or rule.mounts:
                self._last_patterns[form].append(last)

    def has(self, form: str) -> bool:
        return bool(self.last_names[form] or self._last_patterns[form])

    def may_match(self, form: str, last: str) -> bool:
        """Whether any rule's name can end with this one."""
        if (form, last) not in self._is_candidate:
            self._is_candidate[form, last] = last in self.last_names[form] or any(
                fnmatchcase(last, pattern) for pattern in self._last_patterns[form]
            )
        return self._is_candidate[form, last]

    def reads_members(self, file: SourceFile) -> bool:
        """Whether a file mentions a framework that has rules for members."""
        return not self._with_members.isdisjoint(file.facts.frameworks)

    def may_pass_on(self, file: SourceFile) -> bool:
        return not self._passing.isdisjoint(file.facts.frameworks)

    def serves(self, frameworks: tuple[str, ...]) -> bool:
        """Whether any of these frameworks adds routes to a router that may be passed around."""
        return not self._serving.isdisjoint(frameworks)

    def is_of_framework(self, name: str) -> bool:
        return ":" in name or name in self.router_kinds or name.partition(".")[0] in self._packages

    def entries(self, form: str, name: str) -> list[Entry]:
        """A name with a rule of its own does not match a pattern of the same framework."""
        if (form, name) not in self._found:
            exact = self._exact.get((form, name), [])
            taken = {entry.framework for entry in exact}
            self._found[form, name] = exact + [
                entry._replace(captures=match.groups())
                for pattern, entry in self._patterns[form]
                if entry.framework not in taken and not (exact and entry.framework.is_fallback)
                if (match := pattern.fullmatch(name))
            ]
        return self._found[form, name]


rulebook = cache(Rulebook)


def _choices(names: Names) -> list[str]:
    """Expand `a.{b,c}` as a shell does."""
    found: list[str] = []
    for name in each_of(names):
        if choice := _CHOICE.search(name):
            before, after = name[: choice.start()], name[choice.end() :]
            found += _choices(tuple(before + each + after for each in choice[1].split(",")))
        else:
            found.append(name)
    return found


def _full_names(framework: Framework, name: str) -> Iterator[tuple[str, bool]]:
    """Each full name that a rule's name stands for, and whether it is implicit."""
    head, dot, rest = name.partition(".")
    if head in framework.types:
        yield from ((full + dot + rest, bare) for full, bare in _members_of(framework, head))
    else:
        yield from _qualified(framework, name)


def _members_of(framework: Framework, name: str) -> Iterator[tuple[str, bool]]:
    """The full names of a type's values. An application is also a router."""
    yield type_name(framework, name), False
    for each in _choices(framework.types[name]):
        yield from _qualified(framework, each)
    if name == framework.untyped:
        yield UNTYPED, False
    if name == "router" and "application" in framework.types:
        yield from _members_of(framework, "application")


def _qualified(framework: Framework, name: str) -> Iterator[tuple[str, bool]]:
    for module in _choices(framework.modules):
        full = name.replace(_MODULE, module) if _MODULE in name else f"{module}.{name}"
        yield full.removeprefix("."), False
    if framework.implicit:
        yield name, True

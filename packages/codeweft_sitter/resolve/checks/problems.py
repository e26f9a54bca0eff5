"""Run every check on a file."""

from codeweft_sitter.resolve.checks.arguments import Arguments
from codeweft_sitter.resolve.checks.base import Problem
from codeweft_sitter.resolve.checks.conformance import Conformance
from codeweft_sitter.resolve.checks.conversions import Conversions
from codeweft_sitter.resolve.checks.literals import Literals
from codeweft_sitter.resolve.checks.undeclared import Undeclared
from codeweft_sitter.resolve.interface import ResolverInterface


def problems_in(resolver: ResolverInterface, path: str) -> list[Problem]:
    resolver.memo.begin_file()
    file = resolver.project.file(path)
    checks = Arguments, Conformance, Conversions, Literals, Undeclared
    found = (problem for check in checks for problem in check(resolver).problems(file))
    return list(dict.fromkeys(found))

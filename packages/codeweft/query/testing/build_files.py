"""What a project's build files add to its test command: modules, flags and build tags."""

import ast
import os
import posixpath
import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import combinations, takewhile
from pathlib import Path

import msgspec

from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import UnindexableError

_MODULE = re.compile(r"<(?:module|subproject)>\s*([^<]*?)\s*</")
_XML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)

_SHELL_SYNTAX = re.compile(r"[&|;<>`$\n]")
_ASSIGNMENT = re.compile(r"\w+=")
_NODE_TAKES_VALUE = re.compile(
    r"-[rC]|--(import|require|conditions|env-file(-if-exists)?|(experimental-)?loader"
    r"|disable-warning|experimental-(config-file|default-type|test-isolation)"
    r"|test-(concurrency|coverage-\w+|global-setup|isolation|reporter(-destination)?|timeout"
    r"|(name|skip)-pattern))"
)
_NODE_STANDS_ALONE = re.compile(
    r"--([\w-]+=.*|test|test-force-exit|expose-gc|(enable|experimental|no|trace)-[\w-]+)"
)

_CONSTRAINT = re.compile(r"^//go:build (.{1,300})$", re.MULTILINE)
_TAG = re.compile(r"[\w.]+")
_SYSTEMS = re.compile(
    r"aix|android|darwin|dragonfly|(free|net|open)bsd|illumos|ios|js|linux|plan9|solaris|unix"
    r"|wasip1|windows"
)
_PROCESSORS = re.compile(r"386|amd64|arm(64)?|loong64|mips\w*|ppc64(le)?|riscv64|s390x|wasm")
_GO_ARCH = {"x86_64": "amd64", "aarch64": "arm64"}
_ALWAYS_SET = re.compile(r"cgo|gc|go1\.\d+")
_SET_BY_FLAGS = re.compile(r"asan|gccgo|msan|race|goexperiment\.\w+")
_MAX_TAGS = 8


class Checkout:
    """Reads the working tree. An unreadable file is None, and an unreadable folder is empty."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._texts: dict[str, str] = {}

    def names(self, folder: str) -> list[str]:
        with suppress(OSError):
            return os.listdir(self._root / folder)
        return []

    def text(self, path: str) -> str | None:
        with suppress(UnindexableError):
            if path not in self._texts:
                self._texts[path] = decode(read_bytes(self._root, path))
        return self._texts.get(path)


def above(path: str) -> Iterator[str]:
    while path:
        yield (path := posixpath.dirname(path))


def maven_root(checkout: Checkout, module: str) -> str:
    """The folder of the outermost Maven build that includes a module."""
    root = module
    for folder in (each for each in above(module) if "pom.xml" in checkout.names(each)):
        pom = _XML_COMMENT.sub("", checkout.text(posixpath.join(folder, "pom.xml")) or "")
        listed = (name.removesuffix("pom.xml") for name in _MODULE.findall(pom))
        if root in (posixpath.normpath(posixpath.join(folder, name)) for name in listed):
            root = folder
    return root


class _Package(msgspec.Struct):
    scripts: dict[str, str] = {}


def node_program(checkout: Checkout, folder: str) -> list[str] | None:
    """A package's `test` script without its paths, if that is all that `npm test` would run."""
    text = checkout.text(posixpath.join(folder, "package.json")) or ""
    try:
        scripts = msgspec.json.decode(text, type=_Package).scripts
        words = shlex.split(scripts.get("test", ""))
    except (msgspec.DecodeError, ValueError):
        return None
    variables = list(takewhile(_ASSIGNMENT.match, words))
    rest = iter(words[len(variables) :])
    if "pretest" in scripts or _SHELL_SYNTAX.search(" ".join(words)) or next(rest, "") != "node":
        return None
    program = ["env", *variables, "node"] if variables else ["node"]
    for word in rest:
        if _NODE_TAKES_VALUE.fullmatch(word):
            program += [word, next(rest, "")]
        elif _NODE_STANDS_ALONE.fullmatch(word):
            program.append(word)
        elif word.startswith("-"):  # the next word may be its value, or a path
            return None
    return program if "--test" in program else None


def go_tags(checkout: Checkout, paths: Collection[str]) -> list[str] | None:
    """The fewest build tags with which all these files are compiled on this system, if any do."""
    constraints = {each for path in paths for each in _constraints(checkout, path)}
    tags = {tag for each in constraints for tag in _TAG.findall(each)}
    reserved = _SYSTEMS, _PROCESSORS, _ALWAYS_SET, _SET_BY_FLAGS
    free = sorted(tag for tag in tags if not any(each.fullmatch(tag) for each in reserved))
    if len(free) > _MAX_TAGS:
        return None
    given = {*_platform_tags(), *filter(_ALWAYS_SET.fullmatch, tags)}
    choices = (list(each) for size in range(len(free) + 1) for each in combinations(free, size))
    return next((c for c in choices if all(_holds(e, {*c, *given}) for e in constraints)), None)


def _platform_tags() -> list[str]:
    import platform

    system, machine = platform.system().lower(), platform.machine().lower()
    return [system, _GO_ARCH.get(machine, machine), *["unix"] * (system != "windows")]


def _constraints(checkout: Checkout, path: str) -> list[str]:
    header = re.split(r"(?m)^package\b", checkout.text(path) or "", maxsplit=1)[0]
    suffixes = posixpath.basename(path).removesuffix(".go").removesuffix("_test").split("_")[1:]
    named = [suffixes.pop()] if suffixes and _PROCESSORS.fullmatch(suffixes[-1]) else []
    named += (each for each in suffixes[-1:] if each != "unix" and _SYSTEMS.fullmatch(each))
    return _CONSTRAINT.findall(header) + named


def _holds(constraint: str, tags: set[str]) -> bool:
    """Go's operators bind as Python's do, so Python's parser can read a constraint."""
    text = _TAG.sub(lambda tag: str(tag[0] in tags), constraint)
    text = text.replace("&&", " and ").replace("||", " or ").replace("!", " not ")
    try:
        return _truth(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError):
        return True  # Go itself will name the mistake


def _truth(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp(op, values):
            return (all if isinstance(op, ast.And) else any)(map(_truth, values))
        case ast.UnaryOp(_, operand):
            return not _truth(operand)
    return isinstance(node, ast.Constant) and bool(node.value)

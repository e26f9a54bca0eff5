"""The narrowest commands that run some tests, for the runners that the build files configure."""

import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from codeweft.query.context import QueryContext, abbreviated
from codeweft.query.graph.inherited_tests import (
    classes_running,
    owners,
    runnable_in,
    test_subclasses,
)
from codeweft.query.graph.reachability import TestsAndRoutes, is_test_code
from codeweft.query.records import Data
from codeweft.query.testing.build_files import Checkout, above, go_tags, maven_root, node_program
from codeweft.query.testing.widening import possible_tests
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS

_MAX_TESTS, _FEW_FILES, _MAX_FILES = 6, 12, 40
_MOST = 0.75  # of a folder's test files: naming each would save little
_POSSIBLE_DEPTH = 10_000  # beyond any test that is known to reach the code
_FIELD = re.compile(r"\{(\w+)(?::([^}]*))?\}")


class Command(Data, frozen=True):
    command: str  # quoted for a POSIX shell
    folder: str = ""  # to run it in
    partial: bool = False  # it runs the nearest tests only, and a wider command follows


class _Runner(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    endings: tuple[str, ...]
    markers: dict[str, str]
    program: list[str]
    before: list[list[str]] = []
    wrapper: str = ""
    tests: list[str] = []
    files: list[str] = []
    everything: list[str] = []
    shared: str = ""
    hooks: str = ""
    named: str = r"[\w.]+"
    benchmark: str = ""
    benchmarks: list[str] = []
    build: Literal["", "go", "maven", "node"] = ""


class _Project(NamedTuple):
    folder: str
    runner: _Runner
    options: tuple[str, ...] = ()  # options that are needed to compile the tests


def test_commands(
    context: QueryContext, start: Iterable[Node], affected: TestsAndRoutes
) -> list[Command]:
    """Commands for the tests among some symbols, and the tests that depend on them."""
    start = list(start)
    depths = {each.node: each.depth for each in affected.tests}
    depths |= dict.fromkeys(filter(is_test_code, start), 0)
    possible = possible_tests(context, affected.used) if affected.is_complete else {}
    possible = {node: why for node, why in possible.items() if not _only_runs_if_called(node)}
    files_found = {node.file for node in depths}
    if further := [why for node, why in possible.items() if node.file not in files_found]:
        through = further[0].qualified or further[0].name
        context.notes.append(f"the test command also has tests that may reach it through {through}")
    depths = dict.fromkeys(possible, _POSSIBLE_DEPTH) | depths
    classes: dict[Node, int] = {}
    for node in sorted(depths, key=lambda node: -depths[node]):
        classes |= dict.fromkeys(classes_running(context, node), depths[node])
    depths = classes | depths
    files = _BuildFiles(Path(context.root))
    chosen = _by_project(context, files, sorted(depths, key=lambda node: depths[node]), start)
    unseen = [
        n for n in start if (n.kind == "route" or not affected.is_complete) and not is_test_code(n)
    ]
    served = _serving(context, files, [each.node for each in affected.routes] + unseen)
    commands = []
    for project in dict.fromkeys([*chosen, *served]):
        nodes, everything = chosen.get(project, []), project.runner.everything
        arguments = _arguments(context, project, nodes) if affected.is_complete else everything
        first, nearest = arguments, nodes
        is_wide = len({node.file for node in nodes}) > _FEW_FILES or arguments == everything
        if is_wide or any(word.endswith("/") for word in arguments or ()):
            tests = (node for node in nodes if node.is_test or node in classes)
            nearest = [node for node in tests if depths[node] <= max(1, depths[nodes[0]])]
            first = _arguments(context, project, nearest)
        if project in served:
            arguments = everything
        if arguments is None:
            continue
        whole = files.command(project, arguments + _benchmarks(project.runner, nodes))
        if first and first not in (arguments, everything):
            part = files.command(project, first + _benchmarks(project.runner, nearest))
            commands += [replace(part, partial=True)] * (part != whole)
        commands.append(whole)
    return commands


def _only_runs_if_called(node: Node) -> bool:
    """A plain function in a shared file selects no tests. Those that call it are followed."""
    is_plain = node.kind == "function" and node.is_top_level and node.first_line == node.line
    name = posixpath.basename(node.path or "")
    return is_plain and any(
        runner.hooks and name == runner.shared and not node.name.startswith(runner.hooks)
        for runner in _runners()
    )


def _by_project(
    context: QueryContext, files: "_BuildFiles", tests: list[Node], start: list[Node]
) -> dict[_Project, list[Node]]:
    sources = {node.path for node in start if node.path and not is_test_code(node)}
    paths = dict.fromkeys(node.path or "" for node in tests)
    homes = {path: project for path in paths if (project := files.project_of(path))}
    built = {path: files.building(project, path, sources) for path, project in homes.items()}
    if unbuilt := [path for path, project in built.items() if not project]:
        context.notes.append(
            f"no command runs {abbreviated(unbuilt)}: a build constraint excludes it here"
        )
    chosen: dict[_Project, list[Node]] = defaultdict(list)
    for node in tests:
        if project := built.get(node.path or ""):
            chosen[project].append(node)
    return chosen


def _serving(context: QueryContext, files: "_BuildFiles", nodes: list[Node]) -> list[_Project]:
    """The projects of symbols that any test may reach without a known edge, such as routes."""
    homes = {(node.family, folder) for node in nodes for folder in above(node.path or "")}
    families = {family for family, _ in homes}
    tests = context.graph.file_nodes("role = 'test'") if nodes else []
    found: dict[str, _Project] = {}
    for test in (each for each in tests if each.family in families):
        project = files.project_of(test.path or "")
        if project and (test.family, project.folder) in homes:
            # A helper file may match a different runner than the tests do.
            key = f"{test.family} {project.folder}"
            found[key] = min(project, found.get(key, project), key=_precedence)
    return list(found.values())


def _precedence(project: _Project) -> int:
    return _runners().index(project.runner)


def _arguments(context: QueryContext, project: _Project, nodes: list[Node]) -> list[str] | None:
    """The arguments that select some tests. A helper selects every test in its file."""
    runner = project.runner
    are_few = runner.tests and 0 < len(nodes) <= _MAX_TESTS
    if are_few and all(_can_be_named(context, runner, node) for node in nodes):
        return _filled(runner.tests, [_fields(context, project, node) for node in nodes])
    tests = []
    for file in context.nodes(dict.fromkeys(node.file for node in nodes)):
        tests += [file] if file.name == runner.shared else runnable_in(context, file)
    if not tests:  # a runner that takes no files may have tests that are plain programs
        return runner.everything if nodes and not runner.files else None
    values = [_fields(context, project, test) for test in tests]
    folders = tuple(each["path"] for each in values if each["path"].endswith("/"))
    most = _mostly_chosen(context, project, tests) if _breadth(runner, values) > _FEW_FILES else []
    if runner.shared:  # such a runner takes folders
        values += ({"path": folder} for folder in most)
        folders += tuple(most)
    values = [v for v in values if not any(_is_below(v["path"], folder) for folder in folders)]
    arguments = _filled(runner.files, values)
    is_narrow = "./" not in (*folders, *most) and _breadth(runner, values) <= _MAX_FILES
    return arguments if arguments and is_narrow else runner.everything


def _mostly_chosen(context: QueryContext, project: _Project, tests: list[Node]) -> list[str]:
    """The folders of a project, such as `./` or `tests/`, most of whose test files are chosen."""

    def by_folder(files: Iterable[Node]) -> Counter[str]:
        paths = {posixpath.relpath(f"/{file.path}", f"/{project.folder}") for file in files}
        return Counter(folder for path in paths for folder in above(path))

    files = (each for each in context.graph.files_under(project.folder) if each.role == "test")
    every = by_folder(each for each in files if each.name.endswith(project.runner.endings))
    chosen = by_folder(tests).items()
    return [
        f"{folder or '.'}/" for folder, count in chosen if count >= max(2, _MOST * every[folder])
    ]


def _is_below(path: str, folder: str) -> bool:
    return path != folder and path.startswith(folder)


def _can_be_named(context: QueryContext, runner: _Runner, node: Node) -> bool:
    """Whether a runner can select a test by name. It cannot if the test is inherited or local."""
    if not (node.is_test and re.fullmatch(runner.named, node.qualified)):
        return False
    around = owners(context, node)
    return not any(each.kind in CALLABLE_KINDS for each in around) and not test_subclasses(
        context, around
    )


def _benchmarks(runner: _Runner, nodes: list[Node]) -> list[str]:
    """The arguments that run any benchmarks among the tests, which runners skip by default."""
    pattern = runner.benchmark
    names = [n.name for n in nodes if pattern and n.is_test and re.fullmatch(pattern, n.qualified)]
    names = [pattern] if len(names) > _MAX_TESTS else names
    return _filled(runner.benchmarks, [{"name": name} for name in names]) if names else []


def _breadth(runner: _Runner, values: list[dict[str, str]]) -> int:
    fields = [field for field, _ in _FIELD.findall(" ".join(runner.files))]
    return len({tuple(each[field] for field in fields) for each in values})


def _fields(context: QueryContext, project: _Project, node: Node) -> dict[str, str]:
    path = posixpath.relpath(f"/{node.path}", f"/{project.folder}")
    folder, stem = posixpath.dirname(path), posixpath.splitext(path)[0]
    types = [each.name for each in (node, *owners(context, node)) if each.kind in TYPE_KINDS]
    suite = types[-1] if types else posixpath.basename(stem)
    return {
        "path": f"{folder or '.'}/" if node.kind == "file" else path,
        "folder": folder,
        "module": stem.replace("/", "."),
        "suite": suite,
        "class": f"{suite}*" if len(types) > 1 else suite,
        "name": node.name,
        "nested": node.qualified.replace(".", "::"),
    }


def _filled(templates: list[str], values: list[dict[str, str]]) -> list[str]:
    arguments = []
    for template in templates:
        field = _FIELD.search(template)
        if field and field[2]:
            joined = field[2].join(dict.fromkeys(each[field[1]] for each in values))
            arguments.append(template.replace(field[0], joined))
            continue
        for word in dict.fromkeys(template.format_map(each) for each in values):
            # A file name must not be parsed as an option or an @file.
            arguments.append(f"./{word}" if template[0] == "{" and word[0] in "-@" else word)
    return arguments


class _BuildFiles:
    def __init__(self, root: Path) -> None:
        self._checkout = Checkout(root)
        self._configured: dict[_Project, bool] = {}

    def project_of(self, path: str) -> _Project | None:
        runners = [runner for runner in _runners() if path.endswith(runner.endings)]
        projects = (_Project(folder, runner) for folder in above(path) for runner in runners)
        return next(filter(self._is_configured, projects), None)

    def building(self, project: _Project, test: str, sources: set[str]) -> _Project | None:
        """Add the options that compile a test file and, if possible, the sources that it tests."""
        if project.runner.build != "go":
            return project
        tested = [path for path in sources if path.endswith(project.runner.endings)]
        choices = (go_tags(self._checkout, paths) for paths in ([test, *tested], [test]))
        if (tags := next((each for each in choices if each is not None), None)) is None:
            return None
        return project._replace(options=(f"-tags={','.join(tags)}",) if tags else ())

    def command(self, project: _Project, arguments: list[str]) -> Command:
        folder, runner, options = project
        if runner.build == "node" and arguments:
            program = node_program(self._checkout, folder)
            return Command(shlex.join(program + arguments if program else runner.program), folder)
        if runner.build == "maven":
            # Alone, a module would be tested against the jars that its siblings last installed.
            folder = maven_root(self._checkout, project.folder)
            if folder != project.folder:
                module = posixpath.relpath(f"/{project.folder}", f"/{folder}")
                options = ("-pl", module if module[0].isalnum() else f"./{module}", "-am")
                options += ("-Dsurefire.failIfNoSpecifiedTests=false",) * bool(arguments)
        steps = [*runner.before, [*self._program(runner, folder), *options, *arguments]]
        return Command(" && ".join(map(shlex.join, steps)), folder)

    def _program(self, runner: _Runner, folder: str) -> list[str]:
        program, wrapper = runner.program, runner.wrapper
        for levels, each in enumerate(above(posixpath.join(folder, wrapper))):
            if wrapper and wrapper in self._checkout.names(each):
                return [("../" * levels or "./") + wrapper, *program[1:]]
        return program

    def _is_configured(self, project: _Project) -> bool:
        if project not in self._configured:
            self._configured[project] = any(
                fnmatchcase(name, glob)
                and self._contains(posixpath.join(project.folder, name), text)
                for name in self._checkout.names(project.folder)
                for glob, text in project.runner.markers.items()
            )
        return self._configured[project]

    def _contains(self, path: str, pattern: str) -> bool:
        text = self._checkout.text(path)
        return text is not None and bool(re.search(pattern, text))


@cache
def _runners() -> list[_Runner]:
    table = Path(__file__).with_suffix(".toml").read_bytes()
    return msgspec.toml.decode(table, type=dict[str, list[_Runner]])["runner"]

"""jdtls gets Eclipse projects outside the tree that link to its source folders."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

from codeweft_lsp.servers.setup_context import Scope, read_manifest
from codeweft_lsp.servers.spec import Json, Setup

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_COORDINATES = re.compile(r"""["']([\w.-]+):([\w.-]+)(?::([\w.-]+))?["']""")
_POOL_SIZE = "java.util.concurrent.ForkJoinPool.common.parallelism"
_PROJECT = """<projectDescription><name>{}</name>
<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>
<linkedResources>{}</linkedResources></projectDescription>"""
_LINK = "<link><name>s{}</name><type>2</type><locationURI>{}</locationURI></link>"
# A module descriptor would hide the other source folders' packages.
_SOURCE = '<classpathentry kind="src" path="s{}" excluding="**/module-info.java"/>'
_RUNTIME = '<classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/>'


def inputs(scope: Scope) -> list[Path]:
    """The jars of the project's dependencies."""
    return sorted({jar for module in scope.projects(*_BUILD_FILES) for jar in _jars(module)})


def jdtls(scope: Scope) -> Setup:
    builds = scope.is_trusted and any(os.path.isfile(scope.root / name) for name in _BUILD_FILES)
    settings: Json = {
        "java": {
            "import": {
                "maven": {"enabled": builds},
                "gradle": {"enabled": builds},
                "generatesMetadataFilesAtProjectRoot": False,
            },
            "autobuild": {"enabled": False},
            "references": {"includeDecompiledSources": False},
        }
    }
    # Without this list, jdtls tries to download one.
    scope.write("cache/tooling/gradle/versions.json", "[]")
    return Setup(
        arguments=[
            *("-data", str(scope.scratch / "data")),
            *("-configuration", str(scope.scratch / "configuration")),
            "--jvm-arg=-XX:+UseParallelGC",
            "--jvm-arg=-XX:TieredStopAtLevel=1",
            # Jdtls's thread pool leaves one core idle, and it parses the file for each request.
            f"--jvm-arg=-D{_POOL_SIZE}={os.cpu_count() or 1}",
            f"--jvm-arg=-Djava.io.tmpdir={scope.scratch}",
        ],
        environment={"XDG_CACHE_HOME": str(scope.scratch / "cache")},
        folders=[scope.root if builds else _write_projects(scope)],
        # Without class file support, jdtls returns no location for external symbols.
        options={
            "settings": settings,
            "extendedClientCapabilities": {"classFileContentsSupport": True},
        },
        settings=lambda folder: settings,
    )


def _write_projects(scope: Scope) -> Path:
    modules = scope.projects(*_BUILD_FILES)
    projects = _source_folders(scope, set(modules))
    jars = inputs(scope)
    for number, folders in enumerate(projects):
        links = (_LINK.format(n, escape(folder.as_uri())) for n, folder in enumerate(folders))
        entries = [*map(_SOURCE.format, range(len(folders))), _RUNTIME]
        others = (n for n in range(len(projects)) if n != number)
        entries += (f'<classpathentry kind="src" path="/p{n}"/>' for n in others)
        entries += (f'<classpathentry kind="lib" path={quoteattr(str(jar))}/>' for jar in jars)
        entries.append('<classpathentry kind="output" path="classes"/>')
        scope.write(f"projects/p{number}/.project", _PROJECT.format(f"p{number}", "".join(links)))
        scope.write(f"projects/p{number}/.classpath", f"<classpath>{''.join(entries)}</classpath>")
    return scope.scratch / "projects"


def _source_folders(scope: Scope, modules: set[Path]) -> list[list[Path]]:
    """The source folders of each project.

    Modules share a project unless they declare the same class.
    """
    classes: dict[Path, set[tuple[str, str]]] = defaultdict(set)
    folders: dict[Path, set[Path]] = defaultdict(set)
    for path, source in scope.sources.items():
        file, package = scope.root / path, tuple(filter(None, source.package.split(".")))
        start = len(file.parent.parts) - len(package)
        folder = Path(*file.parts[:start])
        is_in_place = file.parent.parts[start:] == package and folder.is_relative_to(scope.root)
        if is_in_place and not file.name.endswith("-info.java"):
            module = next(each for each in file.parents if each in modules)
            classes[module].add((source.package, file.name))
            folders[module].add(folder)
    counts = Counter(name for names in classes.values() for name in names)
    projects: dict[Path | None, list[Path]] = defaultdict(list, {None: []})
    for module, names in sorted(classes.items()):
        clashes = any(counts[name] > 1 for name in names)
        projects[module if clashes else None] += sorted(folders[module])
    return list(filter(None, projects.values()))


def _jars(module: Path) -> Iterator[Path]:
    """The jars in the tree, and direct dependencies already fetched by Maven or Gradle."""
    yield from module.glob("lib*/*.jar")
    home = Path(os.path.expanduser("~"))
    for group, artifact, version in _dependencies(module):
        fetched = [
            *home.glob(f".m2/repository/{group.replace('.', '/')}/{artifact}/*/{artifact}-*.jar"),
            *home.glob(f".gradle/caches/modules-2/files-2.1/{group}/{artifact}/*/*/*.jar"),
        ]
        classes = sorted(jar for jar in fetched if not jar.stem.endswith(("-sources", "-javadoc")))
        yield from ([jar for jar in classes if jar.stem == f"{artifact}-{version}"] or classes)[-1:]


def _dependencies(module: Path) -> list[tuple[str, str, str]]:
    text = "".join(read_manifest(module / name) for name in _BUILD_FILES[1:])
    try:
        pom = ElementTree.fromstring(read_manifest(module / _BUILD_FILES[0]))
    except ElementTree.ParseError:
        return _COORDINATES.findall(text)
    for each in pom.iterfind("{*}dependencies/{*}dependency"):
        group, artifact = (each.findtext(f"{{*}}{part}Id") for part in ("group", "artifact"))
        version = each.findtext("{*}version", "$")
        text += f'"{group}:{artifact}"' if "$" in version else f'"{group}:{artifact}:{version}"'
    return _COORDINATES.findall(text)

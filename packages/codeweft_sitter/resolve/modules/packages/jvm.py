"""Maven and Gradle modules: a file sees the sources of the modules that its own depends on."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from codeweft_model.facts import Facts
from codeweft_sitter.resolve.core.lookup_keys import name_key
from codeweft_sitter.resolve.core.project import OUTLINE, Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.modules.files.search_path import SearchPathStrategy
from codeweft_sitter.resolve.modules.strategy import upward

_COMMENT = re.compile(r"/\*\s.*?(?:\*/|\Z)|^[ \t]*//[^\n]*", re.DOTALL | re.MULTILINE)
_GRADLE_PROJECT = re.compile(
    r"""\bproject\s*\(\s*(?:path\s*[:=]\s*)?["']([^"']+)["']|\bprojects\.([\w.]+)"""
)
# With these, a Maven module compiles sources that its folder and dependencies do not show.
_OTHER_SOURCES = re.compile(r"<(source|sourceDirectory|testSourceDirectory)>[^<]*(\.\.|Dir)")


class JvmStrategy(SearchPathStrategy):
    def reaches(self, project: Project, file: SourceFile, home: SourceFile) -> bool:
        own = _module_of(project, file.path)
        if own is None or (other := _module_of(project, home.path)) in (own, None):
            return True
        used, is_complete = _dependencies(project, own)
        if other in used or (is_complete and _has_plain_name(project, other or "")):
            return other in used
        # A script may add dependencies, so only a namesake in a declared one hides the file.
        project.read(home.path, OUTLINE)
        stem = posixpath.splitext(posixpath.basename(home.path))[0]
        namesakes = project.files_with_key(name_key(home.language, home.facts.package, stem))
        return not any(_module_of(project, path) in used for path in namesakes)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        return _pom(text) if path.endswith(".xml") else _gradle(path, text)

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        yield from super().lookup_keys(path, facts)
        if facts.manifest:
            yield _folder_key(posixpath.dirname(path))
            yield from map(_artifact_key, facts.manifest["ids"])


def _module_of(project: Project, path: str) -> str | None:
    folders = upward(posixpath.dirname(path))
    return next((each for each in folders if project.has_key(_folder_key(each))), None)


def _dependencies(project: Project, module: str) -> tuple[set[str], bool]:
    """A module and those that it uses at any depth, and whether no other can be among them."""
    found, pending, is_complete = {module}, [module], True
    while pending:
        folder = pending.pop()
        for path in project.files_with_key(_folder_key(folder)):
            manifest = project.manifest(path) or {}
            is_complete &= manifest["is_complete"]
            paths = (
                p for each in manifest["uses"] for p in project.files_with_key(_artifact_key(each))
            )
            new = set(map(posixpath.dirname, paths)) - found
            found |= new
            pending += new
    return found, is_complete


def _has_plain_name(project: Project, module: str) -> bool:
    """Whether a dependency on a module would be recognised by its name."""
    manifests = map(project.manifest, project.files_with_key(_folder_key(module)))
    return all(each and each["is_complete"] for each in manifests)


def _pom(text: str) -> dict[str, Any]:
    """The parent counts as a dependency, since its own are inherited."""
    try:
        # A POM has no document type, and so no entities to expand.
        pom = ElementTree.fromstring("" if "<!DOCTYPE" in text else text.lstrip())
    except (ElementTree.ParseError, ValueError):
        return {"ids": [], "uses": [], "is_complete": False}
    dependency = "{*}dependencies/{*}dependency"
    places = ("{*}parent", dependency, "{*}profiles/{*}profile/" + dependency)
    own, *uses = (
        each.findtext("{*}artifactId", "").strip()
        for each in (pom, *(found for place in places for found in pom.iterfind(place)))
    )
    # A dependency whose name holds a property may be any module.
    is_complete = not (any("$" in each for each in (own, *uses)) or _OTHER_SOURCES.search(text))
    return {"ids": [own], "uses": sorted(set(uses)), "is_complete": is_complete}


def _gradle(path: str, text: str) -> dict[str, Any]:
    """A project's path is its folder's from the settings file, so each ending of that is an id."""
    parts = posixpath.dirname(path).split("/")
    ids = [_gradle_id(":".join(parts[start:])) for start in range(len(parts))]
    written = _GRADLE_PROJECT.findall(_COMMENT.sub("", text))
    uses = {_gradle_id(quoted or accessor.replace(".", ":")) for quoted, accessor in written}
    return {"ids": ids, "uses": sorted(uses), "is_complete": False}


def _gradle_id(project_path: str) -> str:
    """The same for `:core-api` and its accessor, `projects.coreApi`."""
    return ":" + re.sub("[-_]", "", project_path.lstrip(":")).lower()


def _folder_key(folder: str) -> str:
    return f"jvm module {folder}"


def _artifact_key(name: str) -> str:
    return f"jvm artifact {name}"

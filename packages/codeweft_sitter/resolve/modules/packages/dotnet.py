"""Projects, as in .NET: a project file owns the sources below it, and may import for them all."""

import posixpath
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.modules.files.search_path import SearchPathStrategy
from codeweft_sitter.resolve.modules.strategy import join, upward

# The SDK's implicit usings, limited to namespaces where repositories add extensions.
_STANDARD = (
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Threading",
    "System.Threading.Tasks",
)
_HOSTED = (
    *_STANDARD,
    *(
        f"Microsoft.Extensions.{each}"
        for each in ("Configuration", "DependencyInjection", "Hosting", "Logging")
    ),
)
_WEB = (
    *_HOSTED,
    *(f"Microsoft.AspNetCore.{each}" for each in ("Builder", "Hosting", "Http", "Routing")),
)
_IMPLICIT = {
    "Microsoft.NET.Sdk": _STANDARD,
    "Microsoft.NET.Sdk.Worker": _HOSTED,
    "Microsoft.NET.Sdk.Web": _WEB,
}


class DotnetStrategy(SearchPathStrategy):
    """A language's first manifest is the project file. The others apply to all projects below."""

    def project_of(self, project: Project, folder: str) -> str:
        return next((each for each in upward(folder) if project.files_with_key(_key(each))), "")

    def unit_of(self, project: Project, file: SourceFile) -> str | None:
        return self.project_of(project, posixpath.dirname(file.path))

    def opened(self, project: Project, language: Language, root: str) -> list[str]:
        shared = (join(folder, name) for folder in upward(root) for name in language.manifests[1:])
        manifests = map(project.manifest, (*project.files_with_key(_key(root)), *shared))
        return [space for each in manifests if each for space in each["usings"]]

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        try:
            # A project file has no document type, and so no entities to expand.
            items = [] if "<!DOCTYPE" in text else list(ElementTree.fromstring(text).iter())
        except (ElementTree.ParseError, ValueError):
            items = []
        usings = (each for each in items if each.tag.rpartition("}")[2] == "Using")
        plain = (each.get("Include", "") for each in usings if not each.get("Alias"))
        spaces = [space.strip() for each in plain for space in each.split(";") if space.strip()]
        sdk = items[0].get("Sdk", "") if items else ""
        spaces += _IMPLICIT.get(sdk, ()) if "ImplicitUsings>disable" not in text else ()
        name = posixpath.splitext(posixpath.basename(path))[0] if _is_project(path) else ""
        return {"name": name, "usings": spaces}

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if facts.manifest and _is_project(path):
            yield _key(posixpath.dirname(path))


def _is_project(path: str) -> bool:
    return path.endswith("proj")


def _key(folder: str) -> str:
    return f"project {folder}"

"""Folder packages, as in Go: a folder's files share their names, and go.mod names the folders."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import OUTLINE, Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, join, upward

_MODULE = re.compile(r'^[ \t]*module\s+"?([^\s"]+)', re.MULTILINE)
_LOCAL_REPLACEMENT = re.compile(r"(?<!\S)(\S+)(?:[ \t]+v\S+)?[ \t]*=>[ \t]*(\.\.?/\S*)")
_VERSION = re.compile(r"[/.]v\d+$")


class GoStrategy(Strategy):
    folders_share_names = True

    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        manifests = [join(each, language.manifests[0]) for each in upward(folder)]
        own = next((path for path in manifests if project.has_file(path)), None)
        replaced = (project.manifest(own) or {}).get("replaced", {}) if own else {}
        for prefix in upward(specifier.strip("/")):
            namespace_of = project.files_with_key(f"module {prefix}")
            if own and prefix in replaced:
                home = join(posixpath.dirname(own), replaced[prefix])
            elif own in namespace_of or len(namespace_of) == 1:
                home = posixpath.dirname(own if own and own in namespace_of else namespace_of[0])
            elif namespace_of:
                return UNKNOWN
            else:
                continue
            rest = specifier[len(prefix) :].lstrip("/")
            return self._package(project, language, join(home, rest)) or External(specifier)
        # Without a manifest, assume that a folder matching the path's suffix is the target.
        parts = specifier.split("/")
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        is_doubtful = not own and any(map(project.has_folder, tails))
        return UNKNOWN if is_doubtful else External(specifier)

    def _package(self, project: Project, language: Language, folder: str) -> Module | None:
        names: Counter[str] = Counter()
        for path in project.files_with_key(f"folder {folder}"):
            project.read(path, OUTLINE)
            names[project.file(path).facts.package] += 1
        importable = [n for n, _ in names.most_common() if n != "main" and not n.endswith("_test")]
        return Module(folder, language, True, importable[0]) if importable else None

    def names(self, specifier: str, name: str) -> bool:
        last = posixpath.basename(_VERSION.sub("", specifier))
        return name in (
            last.replace("-", ""),
            posixpath.basename(specifier),
            *re.split(r"[-.]", last),
        )

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        module = _MODULE.search(text)
        replaced = dict(_LOCAL_REPLACEMENT.findall(re.sub(r"//.*", "", text)))
        return {"name": module[1] if module else "", "replaced": replaced}

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if facts.manifest and facts.manifest["name"]:
            yield f"module {facts.manifest['name']}"
        if facts.package:
            yield f"folder {posixpath.dirname(path)}"

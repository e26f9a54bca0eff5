"""Files by path, as in Solidity, where `remappings.txt` may put a folder in place of a prefix."""

import re
from typing import Any

from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, Module, Value
from codeweft_sitter.resolve.modules.files.search_path import SearchPathStrategy
from codeweft_sitter.resolve.modules.strategy import join, upward

# A line of its own, or a string in a TOML list. It may start with a context and a colon.
_REMAPPING = re.compile(r"""(?:^|["'])(?:[\w./-]+:)?([@\w./-]+)=([@\w./-]+)""", re.MULTILINE)


class RemappingsStrategy(SearchPathStrategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        if specifier.startswith("."):
            path = join(folder, specifier)
            return Module(path, language) if project.has_file(path) else UNKNOWN
        for root in upward(folder):
            manifests = (project.manifest(join(root, name)) or {} for name in language.manifests)
            rules = [rule for each in manifests for rule in each.get("remappings", ())]
            remapped = [
                target + specifier.removeprefix(prefix)
                for prefix, target in sorted(rules, key=lambda rule: -len(rule[0]))
                if specifier.startswith(prefix)
            ]
            library, _, rest = specifier.partition("/")
            for path in remapped[:1] or (specifier, f"lib/{library}/src/{rest}"):
                if project.has_file(join(root, path)):
                    return Module(join(root, path), language)
        return super().locate(project, language, folder, f"<{specifier}>")

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        return {"remappings": [list(rule) for rule in _REMAPPING.findall(text)]}

"""Listing the files to index, by the languages' rules for sources and manifests."""

from pathlib import Path

from codeweft.workspace.discovery.listing import Kinds, Listed, list_files
from codeweft_sitter.language import manifest_language, source_language

_KINDS = Kinds(source_language, manifest_language)


def list_indexable(root: Path, across: bool = False) -> Listed:
    return list_files(root, _KINDS, across)

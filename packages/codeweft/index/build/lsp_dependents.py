"""The files in which an edit may have changed a type, as a language server sees it."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.writer import Writer
from codeweft_model.facts import Facts
from codeweft_sitter.language import source_language
from codeweft_sitter.resolve.core.project import OUTLINE, key

# A server reads these files although nothing imports them.
_AMBIENT = (".d.ts", ".d.mts", ".d.cts", ".pyi")


def dependents(
    writer: Writer,
    files: Mapping[str, FileRow],
    facts: Callable[[str], Facts],
    edited: set[str],
    stale: set[str],
) -> set[int]:
    """The edited and stale files, and those that import or use them at any depth."""

    def is_global(path: str) -> bool:
        """Members that are added to another file's type apply wherever that type is used."""
        spaces = facts(path).namespaces.values() if path in files and files[path].family else ()
        return path.endswith(_AMBIENT) or any(each.extends is not None for each in spaces)

    languages = (source_language(path) for path in edited if is_global(path))
    families = {language.family for language in languages if language}
    found = {file.id for file in files.values() if file.family in families}
    pending = {files[path].id for path in (edited | stale) & files.keys()} - found
    importers = _importers(writer, files) if pending else {}
    while pending:
        found.add(file := pending.pop())
        pending |= writer.answers.users(file).union(importers.get(file, ())) - found
    return found


def _importers(writer: Writer, files: Mapping[str, FileRow]) -> dict[int, list[int]]:
    """For each file, those that looked it up. An import need not have an edge."""
    numbers = {key(path, OUTLINE): file.id for path, file in files.items() if file.family}
    wanted, found = set(numbers), defaultdict(list)
    for path, read in writer.reads():
        for each in wanted.intersection(read):
            found[numbers[each]].append(files[path].id)
    return found

"""Aggregate queries over all source files."""

from collections.abc import Iterator

from codeweft.store.graph.reader import Graph
from codeweft.store.graph.schema import KEY_BITS

_SOURCES = "(SELECT id FROM files WHERE role = 'source')"
# Imports do not count as uses: they may lead to a file that only re-exports names.
_IS_USE = "kind NOT IN ('contains', 'dispatches', 'implements', 'overrides', 'imports', 'exports')"
# What calls a callback or emits an event knows nothing of the code that then runs.
_IS_DEPENDENCY = "kind != 'triggers' AND basis != 'guess'"


def file_dependencies(graph: Graph) -> Iterator[tuple[str, str, int]]:
    """Pairs of paths, and how many symbols of the second the first one uses."""
    return graph.rows(f"""
        SELECT a.path, b.path, used FROM files a, files b, (
            SELECT file, target >> {KEY_BITS} AS other, count(DISTINCT target) AS used
            FROM edges
            WHERE file IN (SELECT id FROM files WHERE role != 'test')
              AND {_IS_USE} AND {_IS_DEPENDENCY} AND kind != 'type_ref'
            GROUP BY 1, 2)
        WHERE a.id = file AND b.id = other ORDER BY 1, 2""")


def most_used(graph: Graph) -> Iterator[tuple[int, str, int]]:
    """Symbols of the sources, each with its path and how many other source files use it."""
    return graph.rows(f"""
        SELECT target, path, users FROM (
            SELECT target, count(DISTINCT file) AS users FROM edges
            WHERE file IN {_SOURCES} AND target >> {KEY_BITS} != file AND {_IS_USE}
            GROUP BY +target)
        CROSS JOIN nodes n ON n.id = target
        CROSS JOIN files f ON f.id = target >> {KEY_BITS}
        WHERE role = 'source' AND kind NOT IN ('file', 'constructor', 'namespace', 'module')
          AND kind NOT IN ('table', 'column', 'setting')
        ORDER BY users DESC, path, qualified""")


def decorations(graph: Graph) -> Iterator[tuple[int, str]]:
    """Each decorated symbol of the sources, with the name of its decorator."""
    of_sources = f"kind = 'decorates' AND file IN {_SOURCES}"
    return graph.rows(f"""
        SELECT source, (SELECT name FROM nodes WHERE id = target) FROM edges WHERE {of_sources}
        UNION SELECT source, name FROM unresolved WHERE {of_sources}""")


def with_sources(graph: Graph, folders: list[str]) -> list[str]:
    query = """
        SELECT value FROM json_each(?) WHERE value = '' OR EXISTS (
            SELECT 1 FROM files WHERE files.path > value || '/' AND files.path < value || '0'
            AND role = 'source' AND family != 'prose')"""
    return [folder for (folder,) in graph.rows(query, folders)]


def manifest_names(graph: Graph) -> dict[str, str]:
    """The package name that each folder's manifest declares."""
    query = """SELECT path, package FROM files
               WHERE package IS NOT NULL AND (family IS NULL OR role = 'manifest') ORDER BY path"""
    return {path.rpartition("/")[0]: name for path, name in graph.rows(query)}


def uses(graph: Graph) -> Iterator[tuple[int, int]]:
    """Each symbol with those that it needs. An import or an export alone is no use."""
    return graph.rows("""
        SELECT DISTINCT source, target FROM edges
        WHERE target > 0 AND kind NOT IN ('contains', 'imports', 'exports')""")


def unresolved_names(graph: Graph) -> Iterator[tuple[int, str]]:
    return graph.rows("SELECT DISTINCT source, name FROM unresolved WHERE spelling != 'local'")


def used_files(graph: Graph) -> Iterator[int]:
    """The nodes of the files that another source file refers to."""
    query = f"""SELECT DISTINCT target >> {KEY_BITS} << {KEY_BITS} FROM edges
                WHERE target > 0 AND target >> {KEY_BITS} != file AND file IN {_SOURCES}
                  AND {_IS_DEPENDENCY}"""
    return (number for (number,) in graph.rows(query))


def with_outside_bases(graph: Graph) -> Iterator[int]:
    """The types that have a base or an interface which is external or unresolved."""
    inherits = "kind IN ('extends', 'implements')"
    query = f"""SELECT source FROM edges WHERE target < 0 AND {inherits}
                UNION SELECT source FROM unresolved WHERE {inherits}"""
    return (number for (number,) in graph.rows(query))


def uses_by_file(graph: Graph) -> Iterator[tuple[str, int, bool]]:
    """Each source's path, a symbol or file that it uses, and whether it does so in types alone."""
    return graph.rows(
        " UNION ALL ".join(
            f"""SELECT path, {target}, min(kind IN ('type_ref', 'implements'))
                FROM edges JOIN files ON id = file
                WHERE role = 'source' AND target > 0 AND kind NOT IN ('imports', 'contains')
                GROUP BY file, 2"""
            for target in ("target", f"target >> {KEY_BITS} << {KEY_BITS}")
        )
    )

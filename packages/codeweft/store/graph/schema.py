"""The graph's tables.

A node's number is its file's number followed by the symbol's 32-bit key. So workers can number
both ends of an edge without asking, an edge outlasts an edit to its target's file, and a file's
nodes are one range. Nodes that no file owns have negative numbers.
"""

KEY_BITS = 32

TEXT = "text"  # the role of a file that has no grammar. It has no facts and no node.

# Bits of `nodes.flags`.
PUBLIC, TEST, ENTRY, IMPLICIT, PROTOTYPE, STRUCTURAL, ABSTRACT = 1, 2, 4, 8, 16, 32, 64

TABLES = {
    "meta": "(name TEXT PRIMARY KEY, value BLOB)",
    # `family` is null for a manifest, `skipped` says why a file has no facts, and `server`
    # names the language server whose answers its edges hold. `package` is the name that a source
    # or a manifest gives its folder.
    "files": """(
        id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp INTEGER, digest TEXT, language TEXT,
        family TEXT, role TEXT, has_errors INTEGER, skipped TEXT, server TEXT, package TEXT)""",
    # `written` is the revision at which the file was last resolved.
    "reads": "(file INTEGER PRIMARY KEY, keys BLOB, written INTEGER)",
    "nodes": """(
        id INTEGER PRIMARY KEY, parent INTEGER, kind TEXT, name TEXT, qualified TEXT,
        line INTEGER, col INTEGER, first_line INTEGER, end_line INTEGER, signature TEXT, doc TEXT,
        flags INTEGER, comments BLOB)""",
    "edges": """(
        file INTEGER, line INTEGER, col INTEGER, kind TEXT, source INTEGER, target INTEGER,
        basis TEXT, manner TEXT,
        PRIMARY KEY (file, line, col, kind, source, target)) WITHOUT ROWID""",
    "unresolved": """(
        file INTEGER, line INTEGER, col INTEGER, kind TEXT, source INTEGER, name TEXT,
        spelling TEXT, may_guess INTEGER, PRIMARY KEY (file, line, col, kind)) WITHOUT ROWID""",
}

# Made after a first build's rows are in, which is quicker than keeping them up.
INDEXES = {
    "nodes_by_name": "nodes (name COLLATE NOCASE)",
    "edges_by_source": "edges (source)",
    "edges_by_target": "edges (target)",
    "unresolved_by_name": "unresolved (name)",
}


def node_number(file: int, key: int) -> int:
    return file << KEY_BITS | key


def node_range(file: int) -> tuple[int, int]:
    return file << KEY_BITS, (file + 1 << KEY_BITS) - 1

"""The graph's tables. Creating, inserting, deleting and merging all follow from `TABLES`.

A node's number is its file's number followed by the symbol's 32-bit key. So workers can number
both ends of an edge without a lookup, an edge survives an edit to its target's file, and a file's
nodes form one range. Nodes that no file owns have negative numbers.
"""

import msgspec

from codeweft.store.graph.table import FILE, NODE, PATH, PATH_WORDS, Table, VirtualTable, full_text
from codeweft.store.tokenizer import TOKENIZER

KEY_BITS = 32

TEXT = "text"  # the role of a file that has no grammar. Only a join gives it nodes.

# Bits of `nodes.flags`.
PUBLIC, TEST, ENTRY, IMPLICIT, PROTOTYPE, STRUCTURAL, ABSTRACT = 1, 2, 4, 8, 16, 32, 64

# A query that has this condition, word for word, uses the index of these few nodes.
IS_BOUNDARY = "kind IN ('route', 'table', 'column', 'setting')"

TABLES: dict[str, Table] = {}


def _declare(table: Table) -> Table:
    TABLES[table.name] = table
    return table


META = _declare(
    Table("meta", {"name": "TEXT", "value": "BLOB"}, key=["name"], on_conflict="REPLACE")
)
FILES = _declare(
    Table(
        "files",
        {
            "id": FILE,
            "path": PATH,
            "stamp": "INTEGER",
            "digest": "TEXT",
            "language": "TEXT",
            "family": "TEXT",  # null if the file has no nodes
            "role": "TEXT",
            "has_errors": "INTEGER",
            "skipped": "TEXT",  # why the file has no facts
            "server": "TEXT",  # the language server whose results are in the file's edges
            "package": "TEXT",  # the name that a source or a manifest gives its folder
        },
        key=["id"],
        stage="extraction",
    )
)
NODES = _declare(
    Table(
        "nodes",
        {
            "id": NODE,
            "parent": NODE,
            "kind": "TEXT",
            "name": "TEXT",
            "qualified": "TEXT",
            "line": "INTEGER",
            "col": "INTEGER",
            "first_line": "INTEGER",
            "end_line": "INTEGER",
            "signature": "TEXT",
            "doc": "TEXT",
            "flags": "INTEGER",
            "comments": "BLOB",
        },
        key=["id"],
        stage="extraction",
        indexes={
            "nodes_by_name": "(name COLLATE NOCASE)",
            "boundaries": f"(kind) WHERE {IS_BOUNDARY}",
        },
        on_conflict="REPLACE",  # resolution updates some nodes
    )
)
READS = _declare(
    Table(
        "reads",
        # `written` is the revision at which the file was last resolved.
        {"file": FILE, "keys": "BLOB", "written": "INTEGER"},
        key=["file"],
        stage="resolution",
        merged_as={"keys": b""},
    )
)
EDGES = _declare(
    Table(
        "edges",
        {
            "file": FILE,
            "line": "INTEGER",
            "col": "INTEGER",
            "kind": "TEXT",
            "source": NODE,
            "target": NODE,
            "basis": "TEXT",
            "manner": "TEXT",
            "step": "TEXT",  # the step after linking that derived it, or else null
        },
        key=["file", "line", "col", "kind", "source", "target"],
        stage="resolution",
        indexes={
            "edges_by_source": "(source)",
            "edges_by_target": "(target)",
            "edges_by_step": "(step) WHERE step IS NOT NULL",
        },
        on_conflict="IGNORE",
    )
)
UNRESOLVED = _declare(
    Table(
        "unresolved",
        {
            "file": FILE,
            "line": "INTEGER",
            "col": "INTEGER",
            "kind": "TEXT",
            "source": NODE,
            "name": "TEXT",
            "spelling": "TEXT",
            "may_guess": "INTEGER",
        },
        key=["file", "line", "col", "kind"],
        stage="resolution",
        indexes={"unresolved_by_name": "(name)"},
        on_conflict="IGNORE",
    )
)
FLOW_SUMMARIES = _declare(
    Table(
        "flow_summaries",
        {"file": FILE, "summary": "BLOB"},
        key=["file"],
        stage="resolution",
        merged_as={"summary": b""},
    )
)
FLOW_READS = _declare(
    Table(
        "flow_reads",
        {"file": FILE, "keys": "BLOB"},
        key=["file"],
        stage="flow",
        merged_as={"keys": b""},
    )
)
# When `caller` calls `source`, that or a function in it triggers `target`. Each known caller has a
# row with `source` as its target. A source whose callers all lead to the same targets has no rows.
CALLERS = _declare(
    Table(
        "callers",
        {"source": NODE, "target": NODE, "caller": NODE},
        key=["source", "target", "caller"],
        stage="flow",
    )
)
# `source` uses the function `target` as a value, which was followed to a call in `file`.
FOLLOWED = _declare(
    Table(
        "followed",
        {"file": FILE, "target": NODE, "source": NODE},
        key=["file", "target", "source"],
        stage="flow",
        indexes={"followed_by_target": "(target)"},
        on_conflict="IGNORE",
    )
)
ENDPOINTS = _declare(
    Table(
        "endpoints",
        {
            "file": FILE,
            "line": "INTEGER",
            "col": "INTEGER",
            "kind": "TEXT",
            "key": "TEXT",
            "role": "TEXT",
            "symbol": NODE,  # 0 if it has none
            "detail": "BLOB",
        },
        key=["file", "line", "col", "kind", "key", "role", "symbol", "detail"],
        stage="resolution",
        on_conflict="IGNORE",
    )
)
# The nodes that a join made. They last until their file changes or that step replaces them.
DERIVED_NODES = _declare(
    Table("derived_nodes", {"id": NODE, "step": "TEXT"}, key=["id"], stage="extraction")
)
ANSWERS = _declare(
    Table(
        "answers",
        # An edit clears `is_whole` until the server has been asked about the file again.
        {
            "file": FILE,
            "is_whole": "INTEGER",
            "is_confirmed": "INTEGER",  # cleared by an edit to a file that this one depends on
            "outline": "TEXT",
            "terms": "BLOB",
            "declarations": "BLOB",
            "retired": "BLOB",
        },
        key=["file"],
        stage="lsp",
        on_conflict="REPLACE",
        merged_as={
            "declarations": msgspec.msgpack.encode({}),
            "retired": msgspec.msgpack.encode([]),
        },
    )
)

PATH_TEXT = _declare(full_text("path_text", {"rowid": FILE, "path": PATH_WORDS}, TOKENIZER))
SYMBOL_TEXT = _declare(
    full_text(
        "symbol_text",
        # `body` starts at `line`, and is blank where an inner symbol has the line.
        {"rowid": NODE, "name": "TEXT", "owner": "TEXT", "body": "TEXT", "line": "INTEGER"},
        TOKENIZER,
    )
)
# A row is numbered like a node, with its first line as the key.
PLAIN_TEXT = _declare(full_text("plain_text", {"rowid": NODE, "body": "TEXT"}, TOKENIZER))
_declare(VirtualTable("vocabulary", {"term": "TEXT"}, "fts5vocab(symbol_text, row)"))


def node_number(file: int, key: int) -> int:
    return file << KEY_BITS | key


def node_range(file: int) -> tuple[int, int]:
    return file << KEY_BITS, (file + 1 << KEY_BITS) - 1


def owned_by(table: Table, first: int, last: int) -> tuple[str, tuple[int, int]]:
    """The WHERE clause and its parameters for the rows of the files from `first` to `last`."""
    if table.columns[table.owner] == NODE:
        first, last = node_range(first)[0], node_range(last)[1]
    return f"WHERE {table.owner} BETWEEN ? AND ?", (first, last)

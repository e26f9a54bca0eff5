"""Reading and writing what the flow of values stores."""

from array import array
from collections.abc import Iterable, Mapping

from msgspec import Struct

from codeweft.store.graph.schema import CALLERS, FLOW_READS, FOLLOWED, node_number
from codeweft.store.graph.table import Row, Rows
from codeweft.store.graph.writer import Writer
from codeweft_model.facts import Flows
from codeweft_model.graph import Address, Target

_STEP = "flow"


class FlowRows(Struct):
    file: int
    edges: list[Row] = []
    rows: Rows = {}
    problem: str | None = None


def flow_rows(file: int, flows: Flows, files: Mapping[str, int]) -> FlowRows:
    def number(target: Target) -> int:
        assert isinstance(target, Address)
        return node_number(files[target.path], target.key)

    edges = [
        (file, e.line, e.column, e.kind, number(e.source), number(e.target), e.basis, e.manner)
        for e in flows.edges
    ]
    rows: Rows = {
        FLOW_READS.name: [(file, array("I", flows.reads).tobytes())],
        CALLERS.name: [
            (node_number(file, source), number(target), number(caller))
            for source, target, caller in flows.callers
        ],
        FOLLOWED.name: [(file, number(target), number(user)) for target, user in flows.followed],
    }
    return FlowRows(file, edges, rows)


def put_flows(writer: Writer, flows: FlowRows) -> None:
    if not writer.is_first:
        writer.delete("flow", flows.file, flows.file)
        writer.touch(flows.file)
    if flows.problem:
        update = "UPDATE files SET skipped = ? WHERE id = ?"
        writer.connection.execute(update, (flows.problem, flows.file))
    writer.insert(flows.rows)
    writer.put_derived(_STEP, flows.edges, flows.file)


def summaries(writer: Writer) -> dict[str, bytes]:
    query = "SELECT path, summary FROM flow_summaries JOIN files ON id = file"
    return dict(writer.connection.execute(query))


def flow_readers(writer: Writer, keys: set[int]) -> Iterable[str]:
    rows = writer.connection.execute("SELECT path, keys FROM flow_reads JOIN files ON id = file")
    return [path for path, read in rows if not keys.isdisjoint(array("I", read))]

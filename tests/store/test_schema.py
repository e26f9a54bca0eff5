import pytest

from codeweft.store.graph.merging import Slot
from codeweft.store.graph.rows import FileRow, Relations
from codeweft.store.graph.schema import FILES, KEY_BITS, TABLES, node_number
from codeweft.store.graph.table import FILE, NODE, Table
from codeweft.store.graph.writer import writing


def test_a_file_row_has_the_columns_of_its_table():
    assert FileRow.__struct_fields__ == tuple(FILES.columns)


@pytest.mark.parametrize("name", [name for name, table in TABLES.items() if table.stage])
def test_the_first_column_names_the_owning_file(name):
    assert TABLES[name].columns[TABLES[name].owner] in (FILE, NODE)


def test_a_declared_table_is_filled_merged_and_emptied(tmp_path, monkeypatch):
    table = Table("marks", {"file": FILE, "text": "TEXT", "node": NODE}, stage="resolution")
    monkeypatch.setitem(TABLES, "marks", table)

    def marks(writer):
        return writer.connection.execute(table.select).fetchall()

    with writing(tmp_path / "part") as part, writing(tmp_path / "whole") as whole:
        for file in (1, 2):
            part.add_file(FileRow(file, f"{file}.py", 0), {})
            part.put_relations(Relations(file, {"marks": [(file, "x", node_number(2, 7))]}), None)
        part.remove_file(2)
        assert marks(part) == [(1, "x", node_number(2, 7))]

        Slot(whole, 3, "app").mirror(part)
        file = whole.files()["app/1.py"].id
        assert marks(whole) == [(file, "x", (file + 1) << KEY_BITS | 7)]
        Slot(whole, 3, "app").mirror(None)
        assert marks(whole) == []

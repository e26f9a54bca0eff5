"""Which edits to a file's facts make other files resolve again."""

import pytest
from msgspec.structs import fields, replace

from codeweft_model.expressions import Name, Nothing, Opaque
from codeweft_model.facts import Facts, Namespace, Symbol
from codeweft_sitter.resolve.invalidation import Changes

FILE = Symbol(0, 0, "file", "a.py", "", 1, 0, 1, 9, "", "")
RUN = Symbol(7, 0, "function", "run", "run", 2, 4, 2, 3, "()", "")
FACTS = Facts("python", [FILE, RUN], {0: Namespace("", None, {})}, [Opaque(), Nothing()])
FILE_LOCAL = {"line", "column", "first_line", "end_line", "other_lines", "comments", "doc"}


def changed_names(before, after):
    changes = Changes()
    changes.file("a.py", before, after)
    return changes.names["a.py"]


def edited(value):
    return value + {str: "x", tuple: (1,)}.get(type(value), 1)


@pytest.mark.parametrize("field", [field.name for field in fields(Symbol)])
def test_every_symbol_field_is_visible_but_positions_and_docs(field):
    symbol = replace(RUN, **{field: edited(getattr(RUN, field))})
    names = changed_names(FACTS, replace(FACTS, symbols=[FILE, symbol]))
    assert ("run" in names) == (field not in FILE_LOCAL)


def test_a_new_field_is_visible_by_default():
    class Extended(Symbol, frozen=True):
        deprecated: bool = False

    before = Extended(7, 0, "function", "run", "run", 2, 4, 2, 3, "()", "")
    versions = (before, replace(before, deprecated=True))
    assert changed_names(*(replace(FACTS, symbols=[FILE, each]) for each in versions)) == {"run"}


def test_a_base_is_compared_by_structure_and_not_by_its_index():
    def with_base(*names):
        expressions = [*FACTS.expressions, *map(Name, names)]
        child = Namespace("Child", None, {}, bases=(len(expressions) - 1,))
        return replace(FACTS, namespaces={**FACTS.namespaces, 5: child}, expressions=expressions)

    assert changed_names(with_base("Base"), with_base("unrelated", "Base")) == set()
    assert changed_names(with_base("Base"), with_base("Other")) == {"Child"}

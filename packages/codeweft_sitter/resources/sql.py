"""The tables and columns that SQL declares, reads and writes."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import msgpack

from codeweft_model.endpoints import ALL_COLUMNS, COLUMN, TABLE, Data, Endpoint, Role
from codeweft_model.graph import Address
from codeweft_sitter.resources.lines import Lines
from codeweft_sitter.resources.sql_tokens import VALUE, Token, split, statements

Tokens = tuple[Token, ...]
_Scope = dict[str, str]  # each table by its alias; "" for a subquery

_QUERIES = frozenset({"select", "with", "insert", "update", "delete", "merge", "replace"})
_SET_OPERATORS = frozenset({"union", "intersect", "except"})
_BEFORE_TABLE = frozenset({"from", "join", "into", "update", "using", "truncate"})
_SKIPPED = frozenset({"only", "lateral", "table", "if", "not", "exists", "column", "ignore"})
_CLAUSES = _BEFORE_TABLE | {"select", "where", "set", "group", "order", "having", "returning", "on"}
_CLAUSES |= {"values", "limit", "window"}
_INDEXES = frozenset({("key",), ("index",), ("fulltext",), ("exclude",), ("projection",)})
_CATALOGS = "information_schema", "pg_", "sqlite_"  # a database describes itself in these
_MAX_TABLES = 64  # in one query
_END = Token(";", (), 0)


def endpoints(
    text: str, owner: Address | None = None, start: tuple[int, int] = (1, 1)
) -> list[Endpoint]:
    """`owner` is the symbol that holds the text, if that is a string in code."""
    reader = _Reader(Lines(text, *start), owner, is_certain=not owner or _starts_in_capitals(text))
    for tokens in statements(text):
        if tokens and (reader.is_certain or not _is_sentence(tokens)):
            reader.statement(tokens)
    return reader.found


def column_names(fragment: str) -> Iterator[str]:
    """The `column` and `table.column` names in a part of a query, such as a condition."""
    pending = list(statements(fragment))
    for tokens in pending:
        if any(token.word in ("select", "join") for token in tokens):
            continue  # its names may be those of other tables
        for at, token in enumerate(tokens):
            pending += [token.inner] * bool(token.inner)
            is_name = token.parts and _at(tokens, at + 1).word != "("
            if is_name and not _is_alias(_at(tokens, at - 1)):
                yield ".".join(token.parts[-2:])


def _starts_in_capitals(text: str) -> bool:
    return text.lstrip(" \t\r\n(")[:4].isupper()


def _is_sentence(tokens: Tokens) -> bool:
    """SQL has at most a name and its alias in a row."""
    runs = groupby(tokens, lambda token: bool(token.parts))
    return tokens[0].word in _QUERIES and any(is_name and len([*r]) > 2 for is_name, r in runs)


def _at(tokens: Tokens, index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else _END


def _past_modifiers(tokens: Tokens, index: int) -> int:
    while _at(tokens, index).word in _SKIPPED:
        index += 1
    return index


class _Reader:
    def __init__(self, lines: Lines, owner: Address | None, is_certain: bool) -> None:
        self._lines = lines
        self._owner = owner
        self.is_certain = is_certain  # the text cannot be prose
        self._names_all = is_certain  # no hole in a WITH clause may define a name
        self.found: list[Endpoint] = []

    def _add(self, kind: str, role: Role, name: Token, data: Data) -> None:
        if name.parts and not name.parts[-1].endswith("_"):  # that is only the start of a name
            place, detail = self._lines.at(name.offset), msgpack.encode(data)
            self.found.append(Endpoint(kind, name.parts[-1], role, self._owner, *place, detail))

    def statement(self, tokens: Tokens) -> None:
        verb, words = tokens[0].word, [token.word for token in tokens]
        self._names_all = self.is_certain and not (verb == "with" and VALUE in words)
        kind = next((at for at, word in enumerate(words[:6]) if word in ("table", "view")), None)
        if verb in ("create", "alter", "drop") and kind is not None:
            self._definition(verb, tokens[_past_modifiers(tokens, kind + 1) :])
        elif verb == "create" and "on" in words:  # an index or a trigger
            self._constraint(tokens[_past_modifiers(tokens, words.index("on") + 1) :])
        elif verb in _QUERIES or verb in ("truncate", "("):
            self._query(tokens, [])

    # Definitions

    def _definition(self, verb: str, tokens: Tokens) -> None:
        name, rest = _at(tokens, 0), tokens[1:]
        if not name.parts:
            return
        is_new, table = verb == "create" and _at(rest, 0).word in ("(", "as"), name.parts[-1]
        is_drop = verb == "drop" or [each.word for each in rest[:2]] == ["rename", "to"]
        role: Role = "provides" if is_new else "uses"
        self._add(TABLE, role, name, Data(is_write=True, is_drop=is_drop))
        if verb == "alter":
            for action in split(rest):
                self._alteration(table, action)
        elif is_new and rest[0].word == "as":
            self._query(rest[1:], [])
        elif is_new:
            for item in split(rest[0].inner):
                self._column(table, item)

    def _column(self, table: str, item: Tokens) -> None:
        name, words = _at(item, 0), [token.word for token in item]
        is_index = name.parts in _INDEXES and any(t.inner and t.inner[0].parts for t in item[1:3])
        if not is_index:
            self._add(COLUMN, "provides", name, Data((table,)))
        if "references" in words:
            self._constraint(item[words.index("references") + 1 :])

    def _alteration(self, table: str, action: Tokens) -> None:
        verb, rest = action[0].word, action[_past_modifiers(action, 1) :]
        if verb == "add":
            self._column(table, rest)
        elif verb == "rename" and _at(rest, 0).word == "to":
            self._add(TABLE, "provides", _at(rest, 1), Data(is_write=True))
        else:
            data = Data((table,), is_write=True, is_drop=verb in ("drop", "rename"))
            self._add(COLUMN, "uses", _at(rest, 0), data)
            if verb == "rename" and _at(rest, 0).parts and _at(rest, 1).word == "to":
                self._add(COLUMN, "provides", _at(rest, 2), Data((table,)))

    def _constraint(self, tokens: Tokens) -> None:
        """`table (columns)`, as after REFERENCES."""
        if (name := _at(tokens, 0)).parts:
            self._add(TABLE, "uses", name, Data())
            self._expressions(
                next((t.inner for t in tokens if t.inner), ()), [{"": name.parts[-1]}]
            )

    # Queries

    def _query(self, tokens: Tokens, outer: list[_Scope]) -> None:
        named = {
            token.parts[-1]: ""
            for at, token in enumerate(tokens)
            if token.parts and tokens[0].word == "with" and _names_subquery(tokens, at)
        }
        starts = [at for at, t in enumerate(tokens) if at and t.word in _SET_OPERATORS]
        for start, end in zip([0, *starts], [*starts, len(tokens)], strict=True):
            scope: _Scope = {}
            scopes = [scope, named, *outer]
            self._expressions(tuple(self._without_tables(tokens[start:end], scopes)), scopes)

    def _without_tables(self, tokens: Tokens, scopes: list[_Scope]) -> Iterator[Token]:
        """Record the tables and the columns that are written, and yield the other tokens."""
        clause, target, at = "", "", 0
        while at < len(tokens):
            token, before = tokens[at], _at(tokens, at - 1).word
            is_clause = token.word in _CLAUSES and before not in ("distinct", "for", "do")
            is_assignment = _at(tokens, at + 2).word == "="  # as in `ON DUPLICATE KEY UPDATE a = 1`
            if is_clause:
                clause = "set" if token.word == "update" and is_assignment else token.word
            if clause in _BEFORE_TABLE and (is_clause or token.word == ","):
                is_write = clause in ("into", "update", "truncate") or before == "delete"
                yield token
                table, at = self._table(tokens, _past_modifiers(tokens, at + 1), scopes, is_write)
                target = table if is_write else target
                continue
            is_set = clause == "set" and before in ("set", ",", "update")
            if is_set and token.parts and _at(tokens, at + 1).word == "=":
                self._written(
                    token, scopes[0].get(token.parts[0], target) if token.parts[1:] else target
                )
            else:
                yield token
            at += 1

    def _table(
        self, tokens: Tokens, at: int, scopes: list[_Scope], is_write: bool
    ) -> tuple[str, int]:
        """Read a table with its alias and its list of columns. Return it, and where it ends."""
        name = _at(tokens, at)
        if not name.parts or (_at(tokens, at + 1).word == "(" and not is_write):
            scopes[0][f"({name.offset}"] = ""  # a subquery, a function or a hole
            return "", at
        table, at = name.parts[-1], at + 1
        if name.parts[0].startswith(_CATALOGS) or any(scope.get(table) == "" for scope in scopes):
            table = ""
        else:
            self._add(TABLE, "uses", name, Data(is_write=is_write, is_certain=self._names_all))
        at += _at(tokens, at).word == "as"
        alias = _at(tokens, at).parts
        scopes[0][(alias or name.parts)[-1]], at = table, at + bool(alias)
        listed = _at(tokens, at).inner
        if is_write and listed and listed[0].word not in _QUERIES:
            for item in split(listed):
                self._written(item[0], table)
            at += 1
        return table, at

    def _written(self, name: Token, table: str) -> None:
        if table:
            self._add(COLUMN, "uses", name, Data((table,), is_write=True, is_certain=True))

    def _expressions(self, tokens: Tokens, scopes: list[_Scope]) -> None:
        for at, token in enumerate(tokens):
            before, after = _at(tokens, at - 1), _at(tokens, at + 1)
            if token.inner:
                is_query = token.inner[0].word in _QUERIES and not _is_function(token.inner)
                (self._query if is_query else self._expressions)(token.inner, scopes)
            elif token.word == "*" and before.word in ("select", "distinct", "returning", ","):
                for table in filter(None, scopes[0].values()):
                    self._add(COLUMN, "uses", token._replace(parts=(ALL_COLUMNS,)), Data((table,)))
            elif token.parts and after.word != "(" and not _is_alias(before):
                self._read(token, scopes)

    def _read(self, name: Token, scopes: list[_Scope]) -> None:
        if len(name.parts) > 1:
            table = next((s[name.parts[-2]] for s in scopes if name.parts[-2] in s), "")
            tables: tuple[str, ...] = (table,) if table else ()
        else:
            tables = _visible(scopes)
        if tables:
            self._add(COLUMN, "uses", name, Data(tables, is_certain=len(name.parts) > 1))


def _visible(scopes: list[_Scope]) -> tuple[str, ...]:
    """The tables that a bare column may belong to. A subquery's columns hide those further out."""
    found: list[str] = []
    for scope in scopes:
        found += scope.values()
        if "" in found:
            break
    return tuple(dict.fromkeys(filter(None, found[:_MAX_TABLES])))


def _is_alias(before: Token) -> bool:
    return bool(before.parts) or before.word in ("as", "(", "end")


def _is_function(tokens: Tokens) -> bool:
    return tokens[0].word == "replace" and _at(tokens, 1).word == "("


def _names_subquery(tokens: Tokens, at: int) -> bool:
    """`name [(columns)] AS (…)` in a WITH clause."""
    after = at + 1 + (_at(tokens, at + 1).word == "(")
    is_defined = _at(tokens, after + 1).word in ("(", "materialized", "not")
    return _at(tokens, after).word == "as" and is_defined

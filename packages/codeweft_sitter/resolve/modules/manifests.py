"""The facts of a manifest: what it says about modules, and a node for each of its commands."""

from msgspec import msgpack

from codeweft_model import expressions as ex
from codeweft_model.errors import UnindexableError
from codeweft_model.facts import TOP_LEVEL, Facts, Namespace, Reference, Symbol
from codeweft_model.graph import FILE_KEY, EdgeKind
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.modules import strategy_of
from codeweft_sitter.resolve.modules.strategy import Command

_MAX_COMMANDS = 500


def manifest_facts(path: str, text: str, language: Language) -> Facts:
    strategy = strategy_of(language)
    try:
        manifest = strategy.read_manifest(path, text)
        commands = [each for each in strategy.commands(path, text) if each.name][:_MAX_COMMANDS]
        msgpack.encode([manifest, commands])  # an escape such as \ud800 cannot be stored
    except RecursionError:
        raise UnindexableError("nested too deeply") from None
    except UnicodeEncodeError:
        raise UnindexableError("a name or path in it has half of a Unicode character") from None
    facts = Facts(language.name, manifest=manifest, role="manifest")
    if commands:
        _add_commands(facts, path.rpartition("/")[2], text, commands)
    return facts


def _add_commands(facts: Facts, file: str, text: str, commands: list[Command]) -> None:
    from codeweft_sitter.extract.lower.expression_table import ExpressionTable
    from codeweft_sitter.extract.symbols.ids import Ids

    table, ids, lines = ExpressionTable(), Ids(), text.removesuffix("\n").split("\n")
    facts.symbols.append(Symbol(FILE_KEY, FILE_KEY, "file", file, "", 1, 1, 1, len(lines), "", ""))
    for command in commands:
        places = [(n, line) for n, line in enumerate(lines, 1) if command.written in line]
        line, row = next(
            (each for each in places if command.name in each[1]), [*places, (1, "")][0]
        )
        column, key = max(row.find(command.written), 0) + 1, FILE_KEY
        if command.is_program:
            qualified, key = ids.unique(name := f"$ {command.name}")
            place = line, column, line, line
            facts.symbols.append(
                Symbol(key, FILE_KEY, "route", name, qualified, *place, "", "", entry=True)
            )
        ref = table.add(ex.First(tuple(table.add(ex.Module(each)) for each in command.specifiers)))
        for member in command.members:
            ref = table.add(ex.Member(ref, member))
        kind: EdgeKind = "handles" if command.is_program else "references"
        name = [command.written, *command.members][-1]
        facts.sites.append(Reference(kind, ref, key, name, "name", line, column))
    facts.expressions, facts.namespaces = table.expressions, {TOP_LEVEL: Namespace("", None, {})}

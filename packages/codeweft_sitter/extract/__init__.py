"""Extraction: a pure function from a file's path and text to its facts."""

from msgspec import msgpack

from codeweft_model.errors import UnindexableError
from codeweft_model.facts import Facts, FileRole
from codeweft_sitter.extract.documents import document_facts
from codeweft_sitter.extract.import_paths import import_paths
from codeweft_sitter.extract.lower.lowering import Lowering
from codeweft_sitter.extract.references import ReferenceFinder
from codeweft_sitter.extract.scopes.binder import bind_names
from codeweft_sitter.extract.scopes.exports import listed_names, record_exports
from codeweft_sitter.extract.scopes.macros import keep_test_macros
from codeweft_sitter.extract.scopes.namespaces import name_namespaces
from codeweft_sitter.extract.scopes.scope_tree import Scopes
from codeweft_sitter.extract.symbols.classify import draft_symbols
from codeweft_sitter.extract.symbols.ids import assign_ids
from codeweft_sitter.extract.symbols.metadata import SymbolBuilder
from codeweft_sitter.extract.syntax.captures import Captures
from codeweft_sitter.extract.syntax.embedded_code import page_captures
from codeweft_sitter.extract.syntax.incomplete_line import without_unfinished_line
from codeweft_sitter.extract.syntax.parsing import parse
from codeweft_sitter.extract.syntax.queries import compile_for
from codeweft_sitter.extract.terms.builder import TermBuilder
from codeweft_sitter.frameworks import mentioned
from codeweft_sitter.language import PROSE, Language
from codeweft_sitter.recursion import allow_deep_recursion

# Dense code takes about 300 times its size in memory, and each worker may be at such a file.
MAX_PARSED_BYTES = 2 << 20


def extract(
    path: str, text: str, language: Language, role: FileRole = "source", is_alone: bool = False
) -> Facts:
    """`is_alone` says that no other file is likely to follow. It changes only the speed."""
    source = text.encode("utf-8", "replace")
    if len(source) > MAX_PARSED_BYTES:
        raise UnindexableError(f"too large to parse: over {MAX_PARSED_BYTES >> 20} MiB")
    allow_deep_recursion()
    if language.family == PROSE:
        return document_facts(path, text, language, role)
    if is_alone:
        compile_for(source, language)
    captures, has_errors = _parse_and_match(source, language)
    keep_test_macros(captures)
    scopes = Scopes(captures)
    package = name_namespaces(captures, scopes, path)
    bind_names(captures, scopes)
    drafts = draft_symbols(captures, scopes)
    record_exports(captures, scopes)
    assign_ids(captures, scopes, drafts)
    builder = SymbolBuilder(captures, drafts, role)
    lowering = Lowering(captures, scopes)
    name = path.rpartition("/")[2]
    finder = ReferenceFinder(lowering, builder, name in language.reexport_files)
    sites = list(finder.sites())
    term_builder = TermBuilder(lowering, builder, sites, finder.site_of)
    terms = term_builder.terms()
    facts = Facts(
        language.name,
        symbols=[builder.file(name), *map(builder.symbol, drafts)],
        namespaces=lowering.definitions.namespaces(),
        expressions=lowering.table.expressions,
        sites=sites,
        package=package,
        listed=listed_names(captures),
        has_errors=has_errors,
        role=role,
        terms=msgpack.encode(terms),
        import_paths=import_paths(captures, scopes, path),
        frameworks=mentioned(language.family, path, text),
    )
    for each in (captures, scopes, lowering, term_builder):
        each.release()
    return facts


def _parse_and_match(source: bytes, language: Language) -> tuple[Captures, bool]:
    """Return the captures, and whether the text has a syntax error."""
    if language.host:
        page = page_captures(source, language)
        return page, page.root.has_error
    source, tree = parse(source, language)
    if has_errors := tree.root_node.has_error:
        source, tree = without_unfinished_line(source, tree, language)
    return Captures(source, tree.root_node, language), has_errors

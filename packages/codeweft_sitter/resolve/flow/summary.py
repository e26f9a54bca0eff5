"""What linking tells the flow of values about a file.

The resolver cannot ask who calls a function or who assigns to a field. So each file lists its calls
and writes under keys, and `Index` joins those lists.
"""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import takewhile

from msgspec import msgpack

from codeweft_model import terms as tm
from codeweft_model.facts import Facts, FlowSummary
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS, Address, EdgeKind, Target
from codeweft_sitter.resolve.core.project import Project, key
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.flow.file_terms import FileTerms

# Listed by symbol: its calls, the calls of its result, the writes to it, and its subtypes.
CALLS, RESULT_CALLS, WRITES, SUBTYPES = "/calls", "/result calls", "/writes", "/subtypes"
# Listed by name: open calls, and writes to a member of anything but the receiver.
OPEN_CALLS, MEMBER_WRITES = "/open calls", "/member writes"
# Listed by file and name: writes to a member of the receiver.
OWN_WRITES = "/own writes"
# These list nothing: the names that exist.
MEMBERS, PROPERTIES = "/members", "/properties"

# By a reference's index: its static edges, and whether they are complete.
Outcomes = Callable[[int], tuple[list[tuple[EdgeKind, Target]], bool]]

decode_summary = msgpack.Decoder(FlowSummary).decode
_EMPTY = msgpack.encode(FlowSummary())
_FILE_BITS, _MAX_DECODED = 32, 1_000


def about(address: Address) -> str:
    return f"{address.path}#{address.key}"


def named_in(source: SourceFile, name: str) -> str:
    """No value flows from one family of languages to another."""
    return f"{source.language.family} {name}"


class Summaries:
    """Every file's summary. Most stay encoded, since they would fill the memory otherwise."""

    def __init__(self, encoded: Mapping[str, bytes]) -> None:
        self._paths = sorted(encoded)
        self.of = lru_cache(_MAX_DECODED)(lambda path: decode_summary(encoded.get(path, _EMPTY)))
        keys = (decode_summary(encoded[path]).lists for path in self._paths)
        pairs = (each << _FILE_BITS | file for file, listed in enumerate(keys) for each in listed)
        self._pairs = array("Q", sorted(pairs))

    def having(self, listed: int, most: int) -> list[str]:
        """The first files that have a list."""
        start = bisect_left(self._pairs, listed << _FILE_BITS)
        pairs = (divmod(each, 1 << _FILE_BITS) for each in self._pairs[start : start + most])
        return [self._paths[file] for _, file in takewhile(lambda pair: pair[0] == listed, pairs)]


class Index:
    def __init__(self, summaries: Summaries, project: Project, max_files: int) -> None:
        """A list by name has unrelated code too, so it may span only `max_files`."""
        self._max_files = max_files
        self._project = project
        self._summaries = summaries

    def has(self, kind: str, name: str) -> bool:
        self._project.read(kind, name)
        return bool(self._summaries.having(key(kind, name), 1))

    def of_file(self, path: str, kind: str, name: str) -> list[int]:
        self._project.read(kind, name := f"{path}#{name}")
        return self._summaries.of(path).lists.get(key(kind, name), [])

    def entries(self, kind: str, name: str, limit: int) -> list[tuple[str, int]] | None:
        """The path and number of each entry, or None if there are more than `limit`."""
        self._project.read(kind, name)
        listed = key(kind, name)
        most = min(limit, self._max_files) if kind in (OPEN_CALLS, MEMBER_WRITES) else limit
        paths = self._summaries.having(listed, most + 1)
        if len(paths) > most:
            return None
        found = [(path, each) for path in paths for each in self._summaries.of(path).lists[listed]]
        return found if len(found) <= limit else None


def has_flows(facts: Facts) -> bool:
    """Vendored code takes no part. Nor do tests, whose mocks are not what the sources call."""
    return bool(facts.terms) and facts.role not in ("test", "vendored")


def summarize(project: Project, source: SourceFile, outcome: Outcomes) -> FlowSummary | None:
    if not has_flows(source.facts):
        return None
    return _Summarizer(project, FileTerms(source), outcome).summary()


class _Summarizer:
    def __init__(self, project: Project, file: FileTerms, outcome: Outcomes) -> None:
        self._project = project
        self._file = file
        self._outcome = outcome
        self._sites = file.source.facts.sites
        self._lists: dict[int, list[int]] = {}
        self._open: list[int] = []

    def summary(self) -> FlowSummary:
        file = self._file
        for entry, index in file.listed_calls.items():
            self._call(entry, index, file.calls[index])
        for at, term in enumerate(file.table):
            if type(term) is tm.Attribute and term.site != tm.NO_SITE:
                site = self._sites[term.site]
                if site.kind == "references" and not any(self._outcome(term.site)):
                    self._open.append(at)
        for at, write in file.listed_writes.items():
            root = file.table[write.root]
            if name := file.own_field(write.root):
                self._list(OWN_WRITES, f"{file.source.path}#{name}", at)
                continue
            if type(root) is tm.Attribute:
                self._list(MEMBER_WRITES, named_in(file.source, root.name), at)
                self._declare(MEMBERS, root.name)
            if isinstance(root, tm.Named | tm.Attribute):
                for target in self._targets(root.site):
                    self._list(WRITES, about(target), at)
        for at, site in enumerate(self._sites):
            for base in self._targets(at) if site.kind in ("extends", "implements") else ():
                self._list(SUBTYPES, about(base), site.owner)
        for symbol in file.source.facts.symbols:
            if symbol.kind in CALLABLE_KINDS or symbol.kind in DATA_KINDS:
                self._declare(MEMBERS, symbol.name)
            if symbol.kind == "property":
                self._declare(PROPERTIES, symbol.name)
        for term in file.table:
            if type(term) is tm.Call and term.kind in ("element", "fields"):
                for label in term.labels:
                    self._declare(MEMBERS, label)
            elif type(term) is tm.Collection and file.syntax.items_are_members:
                for written in (file.table[each] for each in term.keys):
                    if type(written) is tm.Text:
                        self._declare(MEMBERS, written.text)
        return FlowSummary(self._lists, self._open)

    def _call(self, entry: int, index: int, call: tm.Call) -> None:
        targets = list(self._targets(call.site))
        is_data = any(self._kind(each) in DATA_KINDS for each in targets)
        for target in targets:
            self._list(CALLS, about(target), entry)
        callee = self._file.table[call.callee]
        for maker in self._targets(callee.site) if type(callee) is tm.Call else ():
            self._list(RESULT_CALLS, about(maker), entry)
        if call.site == tm.NO_SITE or is_data or not any(self._outcome(call.site)):
            if call.kind not in ("decorator", "fields") and call.callee != tm.UNTRACKED:
                self._open.append(index)
            if call.site != tm.NO_SITE and call.arguments:
                name = named_in(self._file.source, self._sites[call.site].name)
                self._list(OPEN_CALLS, name, entry)

    def _targets(self, site: int) -> Iterator[Address]:
        ends = self._outcome(site)[0] if site != tm.NO_SITE else ()
        return iter({target: None for _, target in ends if type(target) is Address})

    def _kind(self, address: Address) -> str:
        return self._project.file(address.path).symbols[address.key].kind

    def _list(self, kind: str, name: str, entry: int) -> None:
        self._lists.setdefault(key(kind, name), []).append(entry)

    def _declare(self, kind: str, name: str) -> None:
        self._lists.setdefault(key(kind, named_in(self._file.source, name)), [])

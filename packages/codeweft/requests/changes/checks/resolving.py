"""A resolver over one revision's facts, for what its graph does not hold."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from codeweft.index.revision import Revision
from codeweft.requests.changes.declarations import Side
from codeweft.store.facts import FactsReader
from codeweft_sitter.resolve.resolver import Resolver


@contextmanager
def resolver_of(side: Side, old: Revision) -> Iterator[Resolver]:
    """The old revision's copy of the facts holds those of both revisions."""
    assert old.databases
    files = side.graph.files().items()
    digests = {path: file.digest or "" for path, file in files if file.has_facts}
    with closing(FactsReader(old.databases[1], digests)) as reader:
        resolver = Resolver(reader)
        yield resolver
        resolver.release()

"""The step after linking that follows values to the calls that linking left open."""

from collections.abc import Collection, Mapping
from functools import cached_property

from msgspec import Struct

from codeweft.index.build.jobs import Catalog, Linking, internal_error
from codeweft.store.graph.flow_rows import FlowRows, flow_readers, flow_rows, summaries
from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.writer import Writer
from codeweft_model.errors import CodeweftError
from codeweft_sitter.resolve.flow.budget import steps_per_site
from codeweft_sitter.resolve.flow.edges import FlowSolver
from codeweft_sitter.resolve.flow.summary import Summaries, decode_summary


class FlowSetting(Struct):
    catalog: Catalog
    summaries: dict[str, bytes]


class Following:
    def __init__(self, setting: FlowSetting, previous: object = None) -> None:
        """If linking came just before, what its resolver has worked out is used again."""
        self._setting = setting
        self._linking = previous if isinstance(previous, Linking) else Linking(setting.catalog)
        self._solver: FlowSolver | None = None

    def close(self) -> None:
        self._linking.close()

    @cached_property
    def _summaries(self) -> Summaries:
        return Summaries(self._setting.summaries)

    def run(self, file: FileRow) -> FlowRows:
        if file.path not in self._setting.summaries:
            return FlowRows(file.id)
        if self._linking.is_full():
            self._solver = None  # so that its memory is freed with the resolver's
        resolver = self._linking.resolver()
        if not self._solver:
            self._solver = FlowSolver(resolver, self._summaries, _steps(self._setting.summaries))
        try:
            flows = self._solver.solve(file.path)
        except CodeweftError:
            raise
        except Exception as error:  # one bad file never stops a build
            return self.failed(file, internal_error("followed", error))
        return flow_rows(file.id, flows, self._setting.catalog.numbers)

    @staticmethod
    def failed(file: FileRow, reason: str) -> FlowRows:
        return FlowRows(file.id, problem=reason)


class OutdatedFlows:
    """Finds the files whose flows an edit may have changed. Make it before the edit is written."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._before = summaries(writer)

    def paths(self, now: Mapping[str, bytes], edited: Collection[str], keys: set[int]) -> set[str]:
        """`keys` are the dependency keys that the edit changed."""
        before = self._before
        changed = {path for path in before.keys() | now.keys() if before.get(path) != now.get(path)}
        if self._writer.is_first or _steps(before) != _steps(now):
            return changed.union(now)
        keys = set(keys)
        for path in changed:
            old, new = (
                decode_summary(side[path]).lists if path in side else {} for side in (before, now)
            )
            keys.update(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
        return changed.union(now.keys() & edited, flow_readers(self._writer, keys))


def _steps(encoded: Mapping[str, bytes]) -> int:
    return steps_per_site(sum(map(len, encoded.values())))

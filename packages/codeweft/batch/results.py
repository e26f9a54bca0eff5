"""A batch's output folder. Each snapshot records a hash of its inputs."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from codeweft.batch.job import Job, Outcome, Settings
from codeweft.batch.manifest import Entry, without_secrets
from codeweft.batch.naming import REPORT, named
from codeweft.index.snapshots import container
from codeweft.workspace.files.atomic_write import output_file
from codeweft.workspace.root import SNAPSHOT_SUFFIX
from codeweft_model.errors import CodeweftError

Runner = Callable[[Sequence[Job]], Generator[tuple[Job, Outcome], None, None]]


class Result(Struct, frozen=True, rename="camel", omit_defaults=True):
    line: int
    source: str
    status: str
    revision: str = ""
    snapshot: str = ""
    commit: str = ""
    files: int = 0
    bytes: int = 0
    seconds: float = 0
    peak_mib: int = 0
    problem: str = ""
    warnings: list[str] = []


class Report(Struct, frozen=True):
    format: int
    built: int
    unchanged: int
    failed: int
    entries: list[Result]


def results(
    entries: Sequence[Entry], out: Path, settings: Settings, runner: Runner, force: bool
) -> Iterator[Result]:
    """Yield each result as soon as its snapshot is written."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CodeweftError(f"cannot make the folder {out}: {error.strerror}") from None
    entries = named(entries, out)
    yield from (_result(e, out, Outcome("failed", e.problem)) for e in entries if e.problem)
    sound = [entry for entry in entries if not entry.problem]
    jobs = [Job(each, settings, "" if force else _recipe(_file(each, out))) for each in sound]
    with closing(runner(jobs)) as outcomes:
        for job, outcome in outcomes:
            yield _result(job.entry, out, outcome)


def write_report(done: Sequence[Result], out: Path) -> Report:
    statuses = [each.status for each in done]
    counts = map(statuses.count, ("built", "unchanged", "failed"))
    report = Report(1, next(counts), next(counts), next(counts), sorted(done, key=lambda r: r.line))
    with output_file(out / REPORT) as file:
        file.write(msgspec.json.format(msgspec.json.encode(report)) + b"\n")
    return report


def _file(entry: Entry, out: Path) -> Path:
    return out / f"{entry.name}{SNAPSHOT_SUFFIX}"


def _recipe(file: Path) -> str:
    """The snapshot's input hash. It is empty for a missing or damaged file, which is rebuilt."""
    with suppress(CodeweftError), container.reading(file) as contents:
        return contents.header.recipe
    return ""


def _result(entry: Entry, out: Path, outcome: Outcome) -> Result:
    source = without_secrets(entry.source).encode("utf-8", "replace").decode("utf-8")
    result = Result(entry.line, source, outcome.status, entry.revision)
    result = replace(result, seconds=outcome.seconds, peak_mib=outcome.peak_mib)
    file = _file(entry, out)
    try:
        if outcome.status == "failed":
            raise CodeweftError(outcome.problem)
        if outcome.status == "built":
            with output_file(file) as written:
                written.write(outcome.snapshot)
        with container.reading(file) as contents:
            commit, size = contents.header.commit, file.stat().st_size
    except CodeweftError as error:
        kept = f" (an earlier {file.name} is kept)" if entry.name and file.is_file() else ""
        return replace(result, status="failed", problem=without_secrets(str(error)) + kept)
    made = {"files": outcome.files, "warnings": outcome.warnings}
    return replace(result, snapshot=file.name, commit=commit, bytes=size, **made)

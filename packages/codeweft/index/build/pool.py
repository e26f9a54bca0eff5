"""Worker processes.

`multiprocessing` would either fork, or run the caller's main script again in each worker. These are
plain subprocesses that exit when their input closes, so none outlives us. If a file crashes a
worker, only that file is lost.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Protocol, Self, TypeVar

from codeweft.store.graph.rows import FileRow
from codeweft_model.errors import CodeweftError

Result = TypeVar("Result", covariant=True)

_MAX_BATCH = 32
_WATCH_SECONDS = 0.2
_NO_REPLY = (OSError, EOFError, pickle.UnpicklingError)


class Job(Protocol[Result]):
    def __init__(self, setting: Any, previous: object) -> None:
        """`previous` is the job that this process ran last, if any."""

    def run(self, file: FileRow) -> Result: ...

    @staticmethod
    def failed(file: FileRow, reason: str) -> Result: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    affinity: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Workers:
    def __init__(self) -> None:
        self._workers: list[_Worker] = []
        self._jobs_here: list[Job[object]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.retire()
        for job in self._jobs_here:
            job.close()

    def map(
        self, job: type[Job[Result]], setting: object, files: Sequence[FileRow], count: int
    ) -> Iterator[Result]:
        """Run a job on each file in `count` workers, or in this process if 0.

        Results are unordered.
        """
        if count == 0:
            here = job(setting, self._jobs_here[-1] if self._jobs_here else None)
            self._jobs_here.append(here)
            yield from map(here.run, files)
            return
        self._workers += (_Worker() for _ in range(count - len(self._workers)))
        every = list(_batches(files, count))
        batches = iter(every)
        results: queue.Queue[list[Result] | BaseException] = queue.Queue(maxsize=2 * count)
        for worker in self._workers[:count]:
            arguments = (job, setting, batches, results)
            threading.Thread(target=worker.serve, args=arguments, daemon=True).start()
        for _ in every:
            batch = results.get()
            if isinstance(batch, BaseException):
                raise batch
            yield from batch


def _batches(files: Sequence[FileRow], workers: int) -> Iterator[Sequence[FileRow]]:
    """They shrink towards the end, so that the workers finish together."""
    start = 0
    while left := len(files) - start:
        size = max(1, min(_MAX_BATCH, left // (4 * workers)))
        yield files[start : start + size]
        start += size


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_retired = False

    def serve(
        self,
        job: type[Job[Result]],
        setting: object,
        batches: Iterator[Sequence[FileRow]],
        results: "queue.Queue[list[Result] | BaseException]",
    ) -> None:
        self._job, self._setting, self._is_set_up = job, setting, False
        for batch in batches:
            outcome: list[Result] | BaseException
            try:
                outcome = self._run(batch)
            except Exception as error:
                outcome = error
            while not self._is_retired:
                with suppress(queue.Full):
                    results.put(outcome, timeout=0.2)
                    break
            if self._is_retired:
                return

    def _run(self, files: Sequence[FileRow]) -> list[Any]:
        if not self._is_set_up:
            try:
                self._ask((self._job, self._setting))
            except _NO_REPLY as error:
                raise CodeweftError(
                    f"a worker process did not start ({error}); try `codeweft build --jobs 1`"
                ) from None
            self._is_set_up = True
        try:
            return list(self._ask(files))
        except _NO_REPLY:
            self._end_process()
        if len(files) == 1:
            return [self._job.failed(files[0], "it crashed the process that was indexing it")]
        return [result for file in files for result in self._run([file])]

    def _ask(self, message: object) -> Any:
        if self._is_retired:
            raise EOFError
        if self._process is None:
            # -P keeps the working folder, which may be the repository, off the import path.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
            )
        process = self._process
        assert process.stdin and process.stdout  # noqa: PT018
        pickle.dump(message, process.stdin)
        process.stdin.flush()
        reply = pickle.load(process.stdout)
        if isinstance(reply, CodeweftError):
            raise reply
        return reply

    def retire(self) -> None:
        self._is_retired = True
        self._end_process()

    def _end_process(self) -> None:
        process, self._process, self._is_set_up = self._process, None, False
        if process:
            process.kill()
            with suppress(OSError), process:  # closes its pipes, and waits
                pass


def _end_with(parent: int) -> None:
    """Exit when the parent does. A busy worker would not notice that its input has closed."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(0)


def _work() -> None:
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles it, and then ends us
    gc.disable()  # it would walk the resolver's memory again and again; a job says when to collect
    job: Any = None
    while True:
        message = pickle.load(sys.stdin.buffer)
        reply: object = None
        try:
            if isinstance(message, tuple):
                job = message[0](message[1], job)
            else:
                reply = [job.run(file) for file in message]
        except CodeweftError as error:
            reply = error
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _work()
    os._exit(0)

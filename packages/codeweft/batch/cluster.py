"""Run jobs on a Dask cluster. A job goes out and its snapshot comes back by Dask's own channels."""

import logging
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from importlib import import_module
from typing import Any

from codeweft.batch.job import Job, Outcome, run
from codeweft.version import VERSION
from codeweft_model.errors import CodeweftError

_CONNECT_SECONDS = 15


def outcomes(
    jobs: Sequence[Job], address: str, warn: Callable[[str], None]
) -> Generator[tuple[Job, Outcome], None, None]:
    """Run the jobs on the cluster. If a worker dies, Dask reassigns its job."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise CodeweftError(
            '--scheduler needs Dask. In a clone of codeweft, run: pip install ".[cluster]"'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it would print tracebacks
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CodeweftError(
            f"cannot reach a Dask scheduler at {address}: {error}. Give it as tcp://HOST:PORT."
        ) from None
    try:
        if not client.nthreads():
            warn(f"{address} has no workers; waiting for some")
        pending = {client.submit(_run, job, VERSION, pure=False): job for job in jobs}
        for done in distributed.as_completed(list(pending), loop=client.loop):
            yield pending.pop(done), _outcome(done, distributed.KilledWorker)
            done.release()
    finally:
        client.close()


def _outcome(future: Any, killed: type[Exception]) -> Outcome:
    try:
        outcome: Outcome = future.result()
    except killed:
        return Outcome("failed", "every worker that ran it died")
    except (CancelledError, OSError):
        return Outcome("failed", "the scheduler was lost, or it cancelled the work")
    except Exception as error:
        fix = f"the scheduler and every worker need codeweft {VERSION}"
        return Outcome("failed", f"the cluster could not run it ({error!r:.200}); {fix}")
    return outcome


def _run(job: Job, version: str) -> Outcome:
    """Run one job. Dask calls this on a worker."""
    from distributed import get_worker

    if version != VERSION:
        return Outcome("failed", f"a worker has codeweft {VERSION}, and the client {version}")
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return run(job, is_stopped=lambda: task.state == "cancelled")

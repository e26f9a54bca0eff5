"""Run a server, and end it with all its children when it exits or grows too large, or when we or
our owner exit.

Usage: python -I -S watchdog.py OWNER_PID SCRATCH MEBIBYTES PROGRAM [ARGUMENT...]

This is a process of its own because the owner can clean up nothing after `kill -9`. The server
inherits our standard streams. Only the standard library can be imported here.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time

OUT_OF_MEMORY_STATUS = 121

_POLL_SECONDS = 0.02
_MEMORY_POLL_SECONDS = 0.5

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _SYNCHRONIZE = 0x100000
    _WAIT_TIMEOUT = 0x102
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    _LIMIT_JOB_MEMORY = 0x200

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which the flags and the memory matter here."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("scheduling", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("process_memory", ctypes.c_size_t),
            ("job_memory", ctypes.c_size_t),
            ("peaks", ctypes.c_size_t * 2),
        )

    def guard(owner: int, scratch: str, mebibytes: int, command: list[str]) -> int:
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
        # We hold the job's only handle, so however we end, Windows ends every process in it.
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(
            flags=_KILL_ON_JOB_CLOSE | _LIMIT_JOB_MEMORY, job_memory=mebibytes << 20
        )
        if not (
            kernel.SetInformationJobObject(
                job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            and kernel.AssignProcessToJobObject(job, wintypes.HANDLE(-1))  # -1 is this process
        ):
            raise ctypes.WinError(ctypes.get_last_error())
        watched = wintypes.HANDLE(kernel.OpenProcess(_SYNCHRONIZE, False, owner))
        server = subprocess.Popen(command, stdin=0, stdout=1, stderr=2)
        while server.poll() is None and kernel.WaitForSingleObject(watched, 0) == _WAIT_TIMEOUT:
            time.sleep(_POLL_SECONDS)
        return server.returncode or 0

else:

    def resident_bytes(group: int) -> int:
        if sys.platform != "linux":
            listed = subprocess.run(
                ["/bin/ps", "-Ao", "pgid=,rss="], capture_output=True, check=False
            )
            rows = (line.split() for line in listed.stdout.splitlines())
            return sum(int(size) << 10 for each, size in rows if int(each) == group)
        pages = 0
        for process in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError):
                if os.getpgid(int(process)) == group:
                    with open(f"/proc/{process}/statm", "rb") as sizes:
                        pages += int(sizes.read().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE")

    def guard(owner: int, scratch: str, mebibytes: int, command: list[str]) -> int:
        stop_signals = []
        signal.signal(signal.SIGTERM, lambda number, frame: stop_signals.append(number))
        server = subprocess.Popen(command, process_group=0)
        measured, over_limit = time.monotonic(), False
        # Poll, since a pipe from the owner would be held open by any process that it forked.
        while server.poll() is None and os.getppid() == owner and not (stop_signals or over_limit):
            time.sleep(_POLL_SECONDS)
            if time.monotonic() > measured + _MEMORY_POLL_SECONDS:
                measured, over_limit = (
                    time.monotonic(),
                    resident_bytes(server.pid) > mebibytes << 20,
                )
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)
        status = server.wait()
        if os.getppid() != owner:
            shutil.rmtree(scratch, ignore_errors=True)
        if over_limit:
            return OUT_OF_MEMORY_STATUS
        return status if status >= 0 else 128 - status  # as a shell reports a signal


if __name__ == "__main__":
    try:
        sys.exit(guard(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]), sys.argv[4:]))
    except OSError as error:
        sys.exit(f"cannot run {sys.argv[4]}: {error.strerror}")

"""Run a server, and end it with all its children when it exits, or we or our owner do.

Usage: python -I -S guardian.py OWNER_PID SCRATCH PROGRAM [ARGUMENT...]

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

_POLL_SECONDS = 0.02

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _SYNCHRONIZE = 0x100000
    _WAIT_TIMEOUT = 0x102
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags matter here."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("scheduling", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def guard(owner: int, scratch: str, command: list[str]) -> int:
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
        # We hold the job's only handle, so however we end, Windows ends every process in it.
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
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

    def guard(owner: int, scratch: str, command: list[str]) -> int:
        dismissals = []
        signal.signal(signal.SIGTERM, lambda number, frame: dismissals.append(number))
        server = subprocess.Popen(command, process_group=0)
        # Not a pipe from the owner: a process that it forked would hold that open.
        while server.poll() is None and os.getppid() == owner and not dismissals:
            time.sleep(_POLL_SECONDS)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)
        status = server.wait()
        if os.getppid() != owner:
            shutil.rmtree(scratch, ignore_errors=True)
        return status if status >= 0 else 128 - status  # as a shell reports a signal


if __name__ == "__main__":
    try:
        sys.exit(guard(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
    except OSError as error:
        sys.exit(f"cannot run {sys.argv[3]}: {error.strerror}")

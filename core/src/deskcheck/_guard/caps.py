"""Having the system end this process if it takes too much, even inside a C library."""

from __future__ import annotations

import signal
import sys
from pathlib import Path

if sys.platform == "win32":
    import win32api
    import win32job

    OUT_OF_TIME = {1816}  # ERROR_NOT_ENOUGH_QUOTA
    KILLED: set[int] = set()

    _TICKS_PER_SECOND = 10_000_000

    class Caps:
        """The limits of a Job Object that holds this process."""

        def __init__(self) -> None:
            self._job = win32job.CreateJobObject(None, "")
            self._size = 0
            win32job.AssignProcessToJobObject(self._job, win32api.GetCurrentProcess())

        def allow_memory(self, size: int) -> None:
            """Allow so many bytes in all, from the next call of `allow_time`."""
            self._size = size

        def allow_time(self, seconds: float) -> None:
            """Allow so much more processor time, or with 0, any."""
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            limits["ProcessMemoryLimit"] = self._size
            limits["BasicLimitInformation"].update(
                PerJobUserTimeLimit=int(seconds * _TICKS_PER_SECOND),
                LimitFlags=win32job.JOB_OBJECT_LIMIT_PROCESS_MEMORY
                | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                | (win32job.JOB_OBJECT_LIMIT_JOB_TIME if seconds else 0),
            )
            win32job.SetInformationJobObject(self._job, kind, limits)

else:
    import resource

    OUT_OF_TIME = {-signal.SIGPROF, -signal.SIGALRM}
    KILLED = {-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP, -signal.SIGXCPU}

    _PATIENCE = 30
    """Work that only waits uses no processor time. It is ended after this many times as long."""

    class Caps:
        """Timers whose signals end the process, and on Linux a limit on its data."""

        def __init__(self) -> None:
            self._inherited = resource.getrlimit(resource.RLIMIT_DATA)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ending = (signal.SIGPROF, signal.SIGALRM, signal.SIGTERM)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, ending)
            for number in ending:
                signal.signal(number, signal.SIG_DFL)

        def allow_memory(self, size: int) -> None:
            """Allow so many bytes more than are in use, within the operator's own limit."""
            if sys.platform == "linux":
                pages = int(Path("/proc/self/statm").read_bytes().split()[5])
                cap, (soft, hard) = pages * resource.getpagesize() + size, self._inherited
                cap = cap if soft == resource.RLIM_INFINITY else min(cap, soft)
                resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))

        def allow_time(self, seconds: float) -> None:
            """Allow so much more processor time, or with 0, any."""
            signal.setitimer(signal.ITIMER_PROF, seconds)
            signal.setitimer(signal.ITIMER_REAL, seconds * _PATIENCE)

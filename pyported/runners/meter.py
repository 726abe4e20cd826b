"""Measure what a job uses, in a way that a busy machine does not change."""

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pyported.cores import usable_cores

if TYPE_CHECKING:
    import psutil

POLL_SECONDS = 0.1


class Meter:
    """Counts the time that a tree of processes computes or sleeps, but not its wait for a core."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._own: dict[int, float] = {}  # the CPU time of each process, at the last sample
        self._reaped = 0.0  # that of the children for which they have waited
        self._ended = 0.0  # that of the processes which were seen, and have ended since
        self._cpu_at_start: tuple[float, float] | None = None
        self._cpu = 0.0  # as measured, at the last sample
        self._estimate = 0.0  # the same, with a share of the cores where a process ended
        self._asleep = 0.0
        self.seconds = 0.0
        self.memory = 0

    @property
    def processes(self) -> list[int]:
        """The ids of those that the last sample found."""
        return list(self._own)

    def sample(self) -> None:
        """Call every ``POLL_SECONDS``."""
        import psutil  # most jobs end before the first sample

        own, reaped, busy, self.memory = {}, 0.0, 0, 0
        with contextlib.suppress(psutil.Error):
            family = _family(self._pid)
            for process in family:
                with contextlib.suppress(psutil.Error), process.oneshot():
                    times = process.cpu_times()
                    own[process.pid] = times.user + times.system
                    reaped += times.children_user + times.children_system
                    if sys.platform == "win32":  # where every process is said to be running
                        busy += own[process.pid] > self._own.get(process.pid, 0)
                    else:
                        busy += _is_busy(process, family)
                    self.memory += process.memory_info().rss
        ended = [seconds for pid, seconds in self._own.items() if pid not in own]
        self._ended += sum(ended)
        self._cpu_at_start = self._cpu_at_start or (sum(own.values()), reaped)
        own_at_start, reaped_at_start = self._cpu_at_start
        cpu = sum(own.values()) - own_at_start + max(reaped - reaped_at_start, self._ended)
        if not busy:
            self._asleep += POLL_SECONDS
        # The kernel forgets the CPU time of a process for which nobody waits. Others that were
        # waited for prove nothing, so where any has ended the job is taken to have had its share.
        if busy and ended:
            is_lost = reaped <= self._reaped
            self._estimate += POLL_SECONDS * max(_share_of_cores(busy), is_lost)
        else:
            self._estimate += cpu - self._cpu
        self._own, self._reaped, self._cpu = own, reaped, cpu
        used = max(cpu, self._estimate) + self._asleep
        # Each sample counts a little, so that every job ends.
        self.seconds = max(used, self.seconds + POLL_SECONDS / 100)


def _is_busy(process: "psutil.Process", family: "list[psutil.Process]") -> bool:
    """Whether any of its threads computes, or waits for a core or for the disk."""
    import psutil

    statuses = {process.status()}
    if sys.platform == "linux" and process.num_threads() > 1:
        for thread in process.threads():
            with contextlib.suppress(psutil.Error):
                statuses.add(psutil.Process(thread.id).status())
    if psutil.STATUS_RUNNING in statuses:
        return True
    # A process that waits for its child after `vfork` is said to wait for the disk, too.
    is_waiting = psutil.STATUS_DISK_SLEEP in statuses
    return is_waiting and all(other.ppid() != process.pid for other in family)


def _family(leader: int) -> "list[psutil.Process]":
    """A process and all that it has started. Its group is far quicker to find than its children."""
    import psutil

    if sys.platform == "win32":
        root = psutil.Process(leader)
        return [root, *root.children(recursive=True)]
    members = []
    for pid in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            if os.getpgid(pid) == leader:
                members.append(psutil.Process(pid))
    return members


def _share_of_cores(busy: int) -> float:
    """How many cores so many busy processes get, among all that want one now."""
    cores, others = usable_cores(), 0
    with contextlib.suppress(OSError):
        running = Path("/proc/loadavg").read_text().split()[3].partition("/")[0]
        others = max(int(running) - busy - 1, 0)  # the reader is running too
    return busy * min(cores / (busy + others), 1)

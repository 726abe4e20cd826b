"""Measure what a job uses, in a way that a busy machine does not change."""

import contextlib

POLL_SECONDS = 0.1


class Meter:
    """Counts the time that a tree of processes computes or sleeps, but not its wait for a core."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._own: dict[int, float] = {}  # the CPU time of each process, at the last sample
        self._reaped = 0.0  # that of the children for which they have waited
        self._ended = 0.0  # that of the processes which were seen, and have ended since
        self._cpu_at_start: tuple[float, float] | None = None
        self._uncounted = 0.0  # time asleep, or in processes whose CPU time is lost
        self.seconds = 0.0
        self.memory = 0

    def sample(self) -> None:
        """Call every ``POLL_SECONDS``."""
        import psutil  # most jobs end before the first sample

        own, reaped, busy, self.memory = {}, 0.0, False, 0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._pid)
            for process in (root, *root.children(recursive=True)):
                with contextlib.suppress(psutil.Error), process.oneshot():
                    times = process.cpu_times()
                    own[process.pid] = times.user + times.system
                    reaped += times.children_user + times.children_system
                    busy |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                    self.memory += process.memory_info().rss
        ended = [seconds for pid, seconds in self._own.items() if pid not in own]
        self._ended += sum(ended)
        # The kernel forgets the CPU time of a process for which nobody waits.
        if not busy or (ended and reaped <= self._reaped):
            self._uncounted += POLL_SECONDS
        self._own, self._reaped = own, reaped
        self._cpu_at_start = self._cpu_at_start or (sum(own.values()), reaped)
        own_at_start, reaped_at_start = self._cpu_at_start
        cpu = sum(own.values()) - own_at_start + max(reaped - reaped_at_start, self._ended)
        # Each sample counts a little, so that every job ends.
        self.seconds = max(cpu + self._uncounted, self.seconds + POLL_SECONDS / 100)

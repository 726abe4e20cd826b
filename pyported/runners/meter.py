"""Measure what a job uses, in a way that a busy machine does not change."""

import contextlib

POLL_SECONDS = 0.1


class Meter:
    """Counts the time that a tree of processes computes or sleeps, but not its wait for a core."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._cpu_at_start: float | None = None
        self._asleep = 0.0
        self.seconds = 0.0
        self.memory = 0

    def sample(self) -> None:
        """Call every ``POLL_SECONDS``."""
        import psutil  # most jobs end before the first sample

        cpu, busy, self.memory = 0.0, False, 0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._pid)
            for process in (root, *root.children(recursive=True)):
                with contextlib.suppress(psutil.Error), process.oneshot():
                    cpu += sum(process.cpu_times()[:4])
                    busy |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                    self.memory += process.memory_info().rss
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        self._asleep += 0 if busy else POLL_SECONDS
        # The CPU time of a process that nobody waits for is lost, so each sample counts a little.
        floor = self.seconds + POLL_SECONDS / 100
        self.seconds = max(cpu - self._cpu_at_start + self._asleep, floor)

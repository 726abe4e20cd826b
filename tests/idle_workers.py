"""Keep clean workers between commands, as starting one takes longer than most tests."""

import os
from collections import defaultdict
from contextlib import ExitStack

from pyported.runners.worker import Worker


class IdleWorkers(ExitStack):
    """``lend`` stands in for the class ``Worker``. Closing a reusable one only takes it back."""

    def __init__(self):
        super().__init__()
        self._idle = defaultdict(list)

    def lend(self, interpreter, confinement):
        settings = confinement.trusted, confinement.user, confinement.memory, confinement.one_source
        environment = {**os.environ, "PYTEST_CURRENT_TEST": ""}
        idle = self._idle[*interpreter.command(""), *settings, frozenset(environment.items())]
        try:
            return idle.pop()
        except IndexError:
            worker = Worker(interpreter, confinement)
        close = self.callback(worker.close)
        worker.close = lambda: idle.append(worker) if worker.reusable else close()
        return worker

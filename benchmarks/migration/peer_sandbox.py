"""Run by the peer's own Python, so that the sandbox holds the NumPy that the peer needs."""

import pickle
import sys

from pyported.runners import Runner

if __name__ == "__main__":
    with Runner() as runner:
        pickle.dump(runner.run(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)

"""Write the example data beside this script: python examples/data/generate.py

Both files are made up, from a fixed seed.
"""

from pathlib import Path

import numpy as np


def sensors(rng):
    """Two readings of 170 parts. Those inside a tilted oval pass, but the edge is blurred."""
    radius, angle = np.sqrt(rng.uniform(size=170)), rng.uniform(0, 2 * np.pi, size=170)
    u, v = 1.1 * radius * np.cos(angle), 1.1 * radius * np.sin(angle)
    distance = np.sqrt(1.3 * u**2 + 1.3 * v**2 + 0.9 * u * v)
    passed = distance + rng.normal(scale=0.2, size=170) < 0.84
    return "reading_1,reading_2,passed", np.column_stack([u, v, passed])


def growth(rng):
    """A smooth response to a dose, measured 16 times with noise."""
    dose = np.linspace(-1, 1, 16) + rng.normal(scale=0.03, size=16)
    response = 3 + 2 * dose - 1.8 * dose**2 + rng.normal(scale=0.35, size=16)
    return "log_dose,growth", np.column_stack([dose, response])


def main(folder=Path(__file__).parent):
    for make in (sensors, growth):
        # NumPy promises that RandomState gives the same numbers in every version.
        header, table = make(np.random.RandomState(1))
        path = folder / f"{make.__name__}.csv"
        np.savetxt(path, table, fmt="%.4g", delimiter=",", header=header, comments="")


if __name__ == "__main__":
    main()

import numpy as np

from pyported.assignments import Case

RECORDED = [Case(1.5)]
FRESH = [Case(np.array([0.5, 3.0])), Case(-4), Case(np.eye(2))]

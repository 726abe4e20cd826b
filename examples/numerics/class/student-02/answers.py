import numpy as np


def newton(f, df, x0, tol):
    while True:
        step = f(x0) / df(x0)
        x0 -= step
        if abs(step) < tol:
            return x0


def gauss_seidel(A, b, sweeps):
    x = np.zeros(len(b))
    for _ in range(sweeps):
        for i, row in enumerate(A):
            x[i] += (b[i] - row @ x) / row[i]
    return x


def dft(x):
    k = np.arange(len(x))
    return np.exp(-2j * np.pi * np.outer(k, k) / len(x)) @ x

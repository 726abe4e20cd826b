"""Least-squares problems from Moré, Garbow and Hillstrom, "Testing Unconstrained Optimization
Software" (1981). Each function gives the residuals and, on demand, their Jacobian.
"""

import numpy as np


def rosenbrock(x):
    r = np.array([10 * (x[1] - x[0] ** 2), 1 - x[0]])
    return r, lambda: np.array([[-20 * x[0], 10], [-1, 0]])


def freudenstein_roth(x):
    a, b = x
    r = np.array([-13 + a + ((5 - b) * b - 2) * b, -29 + a + ((b + 1) * b - 14) * b])
    return r, lambda: np.array([[1, (10 - 3 * b) * b - 2], [1, (3 * b + 2) * b - 14]])


def powell_badly_scaled(x):
    e = np.exp(-x)
    r = np.array([1e4 * x[0] * x[1] - 1, e[0] + e[1] - 1.0001])
    return r, lambda: np.array([[1e4 * x[1], 1e4 * x[0]], [-e[0], -e[1]]])


def brown_badly_scaled(x):
    r = np.array([x[0] - 1e6, x[1] - 2e-6, x[0] * x[1] - 2])
    return r, lambda: np.array([[1, 0], [0, 1], [x[1], x[0]]])


def beale(x):
    i = np.arange(1.0, 4)
    r = np.array([1.5, 2.25, 2.625]) - x[0] * (1 - x[1] ** i)
    return r, lambda: np.array([x[1] ** i - 1, x[0] * i * x[1] ** (i - 1)]).T


def jennrich_sampson(x):
    i = np.arange(1.0, 11)
    a, b = np.exp(i * x[0]), np.exp(i * x[1])
    return 2 + 2 * i - a - b, lambda: np.array([-i * a, -i * b]).T


def helical_valley(x):
    a, b, c = x
    turn = np.arctan(b / a) / (2 * np.pi) + 0.5 * (a < 0)
    radius = np.sqrt(a * a + b * b)
    k = 50 / (np.pi * radius**2)
    r = np.array([10 * (c - 10 * turn), 10 * (radius - 1), c])
    return r, lambda: np.array(
        [[k * b, -k * a, 10], [10 * a / radius, 10 * b / radius, 0], [0, 0, 1]]
    )


def box_3d(x):
    t = np.arange(1.0, 11) / 10
    a, b, c = np.exp(-t * x[0]), np.exp(-t * x[1]), np.exp(-t) - np.exp(-10 * t)
    return a - b - x[2] * c, lambda: np.array([-t * a, t * b, -c]).T


def powell_singular(x):
    u, v, p, q = x[1] - 2 * x[2], x[0] - x[3], 5**0.5, 10**0.5
    r = np.array([x[0] + 10 * x[1], p * (x[2] - x[3]), u * u, q * v * v])
    return r, lambda: np.array(
        [[1, 10, 0, 0], [0, 0, p, -p], [0, 2 * u, -4 * u, 0], [2 * q * v, 0, 0, -2 * q * v]]
    )


def wood(x):
    a, b, c, d = x
    p, q = 90**0.5, 10**0.5
    r = np.array([10 * (b - a * a), 1 - a, p * (d - c * c), 1 - c, q * (b + d - 2), (b - d) / q])
    return r, lambda: np.array(
        [
            [-20 * a, 10, 0, 0],
            [-1, 0, 0, 0],
            [0, 0, -2 * p * c, p],
            [0, 0, -1, 0],
            [0, q, 0, q],
            [0, 1 / q, 0, -1 / q],
        ]
    )


def brown_dennis(x):
    t = np.arange(1.0, 21) / 5
    u, v = x[0] + t * x[1] - np.exp(t), x[2] + x[3] * np.sin(t) - np.cos(t)
    return u * u + v * v, lambda: 2 * np.array([u, u * t, v, v * np.sin(t)]).T


def penalty_1(x):
    weight = 1e-5**0.5
    r = np.concatenate([weight * (x - 1), [x @ x - 0.25]])
    return r, lambda: np.concatenate([weight * np.eye(x.size), [2 * x]])


def extended_rosenbrock(x):
    odd, even = x[::2], x[1::2]

    def jacobian():
        half = np.arange(odd.size)
        J = np.zeros((x.size, x.size))
        J[half, 2 * half] = -20 * odd
        J[half, 2 * half + 1] = 10
        J[half + odd.size, 2 * half] = -1
        return J

    return np.concatenate([10 * (even - odd**2), 1 - odd]), jacobian


# The paper's starting points.
STARTS = {
    rosenbrock: [-1.2, 1],
    freudenstein_roth: [0.5, -2],
    powell_badly_scaled: [0, 1],
    brown_badly_scaled: [1, 1],
    beale: [1, 1],
    jennrich_sampson: [0.3, 0.4],
    helical_valley: [-1, 0, 0],
    box_3d: [0, 10, 20],
    powell_singular: [3, -1, 0, 1],
    wood: [-3, -1, -3, -1],
    brown_dennis: [25, 5, -5, -1],
    penalty_1: range(1, 11),
    extended_rosenbrock: [-1.2, 1] * 50,
}

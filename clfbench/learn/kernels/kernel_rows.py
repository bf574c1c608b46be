"""The loops of functions.py, one for each kernel, so that a run compiles only those that it uses.

Each sets out[t] to the kernel's value at d[t]. It is several times slower if the two overlap.
"""

import math

from clfbench.learn.compiled import inner
from clfbench.learn.native.lanes import power_of_two, smaller, wide_vectors
from clfbench.learn.native.pointers import Doubles
from clfbench.learn.native.routine import routine


@inner
def _exp_of_minus(x: float) -> float:
    """Return exp(−x) for x ≥ 0, to 14 digits. Unlike libm's, a loop over it is vectorised."""
    x = smaller(700.0, x)
    # Adding 1.5·2⁵² rounds to the nearest whole k and leaves it in the low bits.
    shifted = 6755399441055744.0 - x * 1.4426950408889634
    k = shifted - 6755399441055744.0
    r = (-x - k * 0.6931471803691238) - k * 1.9082149292705877e-10  # ln 2 in two parts
    r2 = r * r
    r4 = r2 * r2
    first = (1.0 + r) + r2 * (1 / 2 + r * (1 / 6))
    second = (1 / 24 + r * (1 / 120)) + r2 * (1 / 720 + r * (1 / 5040))
    third = (1 / 40320 + r * (1 / 362880)) + r2 * (1 / 3628800 + r * (1 / 39916800))
    return (first + r4 * (second + r4 * third)) * power_of_two(shifted)


@routine
def rbf(d: Doubles, out: Doubles, n: int, gamma: float, coef0: float, degree: int) -> None:
    wide_vectors()
    for t in range(n):
        out[t] = _exp_of_minus(gamma * d[t])


@routine
def rational_quadratic(
    d: Doubles, out: Doubles, n: int, gamma: float, coef0: float, degree: int
) -> None:
    for t in range(n):
        out[t] = 1.0 / (1.0 + gamma * d[t])


@routine
def multiquadric(d: Doubles, out: Doubles, n: int, gamma: float, coef0: float, degree: int) -> None:
    for t in range(n):
        out[t] = -math.sqrt(1.0 + gamma * d[t])


@routine
def inverse_multiquadric(
    d: Doubles, out: Doubles, n: int, gamma: float, coef0: float, degree: int
) -> None:
    for t in range(n):
        out[t] = 1.0 / math.sqrt(1.0 + gamma * d[t])


@routine
def exponential(d: Doubles, out: Doubles, n: int, gamma: float, coef0: float, degree: int) -> None:
    wide_vectors()
    for t in range(n):
        out[t] = _exp_of_minus(gamma * math.sqrt(d[t]))


@routine
def linear(d: Doubles, out: Doubles, n: int, gamma: float, coef0: float, degree: int) -> None:
    for t in range(n):
        out[t] = d[t]


@routine
def polynomial(d: Doubles, out: Doubles, n: int, gamma: float, coef0: float, degree: int) -> None:
    for t in range(n):
        out[t] = (gamma * d[t] + coef0) ** degree

"""Support vector data description (Tax and Duin, 2004): the sphere of centre a and radius R that

    minimises R² + Σ max(0, ‖x − a‖² − R²) / (νn).

Where R is not unique it is the smallest, so ⌊νn⌋ points stay outside.
"""

import numpy as np

from clfbench.learn.kernels.distances import PRODUCTS, Distance
from clfbench.learn.kernels.functions import Kernel
from clfbench.learn.kernels.gram_rows import gram_rows, load, restart, working_memory
from clfbench.learn.svm.smo import make_state, minimise


def _mass(nu: float, n: int) -> float:
    """Return νn, rounded so that 0.29 × 100 is 29. Any value below 1 gives the enclosing sphere."""
    return max(round(nu * n, 9), 0.5)


def _radius(from_centre: np.ndarray, mass: float) -> np.ndarray:
    place = max(0, len(from_centre) - 1 - int(mass))
    return np.partition(from_centre, place, axis=0)[place]


def intervals(X: np.ndarray, nu: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the centre and radius of each column taken alone.

    The dual spreads a mass of νn over the outermost points, at most 1 on each, and the centre is
    their mean. As mass moves from the right end to the left that mean falls, and the midpoint of
    the two innermost loaded points rises. The optimum is where they cross.
    """
    n = len(X)
    ascending = np.sort(X, axis=0)
    mass = _mass(nu, n)
    whole = np.arange(int(mass) + 1)
    on_left = np.unique(np.concatenate([whole, mass - whole]))
    between = (on_left[:-1] + on_left[1:]) / 2
    left, right = ascending[between.astype(int)], ascending[n - 1 - (mass - between).astype(int)]
    shares = np.diff(on_left) / mass
    all_on_right = shares @ right
    means = all_on_right + np.cumsum(shares[:, None] * (left - right), axis=0)
    means_before = np.vstack([all_on_right, means[:-1]])
    centre = np.maximum(np.minimum((left + right) / 2, means_before).max(axis=0), means[-1])
    centre = np.clip(centre, ascending[0], ascending[-1])  # a constant column stays exact
    radius = _radius(np.abs(X - centre), mass)
    return centre, radius


def sphere(X: np.ndarray, nu: float) -> tuple[np.ndarray, float]:
    """Return the centre and radius in all the columns together."""
    n, middle = len(X), X.mean(axis=0)
    points = X - middle
    norms = (points**2).sum(axis=1)
    if not np.ptp(X, axis=0).any():
        return X[0], 0.0
    mass = _mass(nu, n)
    state = make_state(n)
    state.low[:], state.high[:], shares = 0, 1, state.beta[:n]
    shares[np.argsort(-norms)] = np.clip(mass - np.arange(n), 0, 1)
    state.slope[:n] = mass * norms / 2 - points @ (shares @ points)
    kernel = Kernel("linear", 1.0, Distance(PRODUCTS))
    rows = gram_rows(kernel, n, working_memory(), centred=False)
    load(rows, kernel, points, [kernel.gamma])
    restart(rows, kernel.gamma)
    minimise(rows, state, 1e-6 * mass * norms.max(), 1000 * n, np.zeros(1, np.int64))
    centre = shares @ points / mass
    radius = _radius(np.linalg.norm(points - centre, axis=1), mass)
    return middle + centre, float(radius)

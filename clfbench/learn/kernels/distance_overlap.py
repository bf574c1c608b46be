"""How far the distances within classes and those between classes overlap.

    overlap = Σ_bins min(share of within-class pairs, share of between-class pairs)

It is 0 when a threshold on the distance tells the two kinds of pair apart, and 1 when the distance
says nothing about them. Each bin holds an equal share of all pairs, so only the order of the
distances counts: a distance and its square give the same overlap.
"""

import numpy as np
from numpy.typing import ArrayLike

_MOST_BINS = 50


def split_pairs(distances: np.ndarray, labels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the distances within classes, and those between classes. A pair counts once."""
    classes = np.unique(np.asarray(labels), return_inverse=True)[1]
    if distances.shape != (len(classes), len(classes)):
        raise ValueError(
            f"distances must be square, with a row for each of the {len(classes)} labels; "
            f"got shape {distances.shape}."
        )
    same = classes[:, None] == classes
    return distances[np.triu(same, 1)], distances[np.triu(~same, 1)]


def distance_overlap(distances: np.ndarray, labels: ArrayLike) -> float:
    """Return the area that the two histograms share, or NaN if either kind has no pair."""
    within, between = split_pairs(distances, labels)
    if not (within.size and between.size):
        return float("nan")
    pooled = np.sort(np.concatenate([within, between]))
    # Bins with few pairs in them differ by chance, which would pass for separation.
    bins = int(np.clip(round(2 * min(within.size, between.size) ** (1 / 3)), 2, _MOST_BINS))
    edges = pooled[np.arange(1, bins) * pooled.size // bins]

    def shares(values: np.ndarray) -> np.ndarray:
        # A distance equal to an edge gets a bin of its own, since many pairs may be tied there.
        places = np.searchsorted(edges, values, "left") + np.searchsorted(edges, values, "right")
        return np.bincount(places, minlength=2 * bins) / values.size

    return min(1.0, float(np.minimum(shares(within), shares(between)).sum()))

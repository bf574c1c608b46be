"""Generated tables whose future is known, for promises.py.

A world takes a random generator and a number of rows. It returns twice as many: the past, as its
owner would have saved it, and then the future. The label is `y`.
"""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

START = np.datetime64("2022-01-01")


def table(X, y, **more):
    frame = pd.DataFrame(np.round(X, 3)).add_prefix("x")
    return frame.assign(**more, y=np.array(["no", "yes", *"cdefghijkl"])[np.asarray(y, int)])


def signal(random, X, strength=2.0):
    """Labels that follow the first three columns, with logistic noise."""
    return X[:, :3].sum(axis=1) * strength / np.sqrt(3) + random.logistic(size=len(X)) > 0


def with_past(frame, change):
    rows = len(frame) // 2
    return pd.concat([change(frame[:rows]), frame[rows:]])


def shuffled(random, frame):
    return with_past(frame, lambda past: past.sample(frac=1, random_state=random))


def runs(random, rows, count):
    """Number 2 × `count` runs of rows, so that none is in both the past and the future."""
    half = np.sort(random.integers(count, size=rows))
    return np.concatenate([half, half + count])


def plain(random, rows):
    X = random.normal(size=(2 * rows, random.integers(4, 15)))
    return table(X, signal(random, X))


def curved(random, rows):
    X = random.normal(size=(2 * rows, random.integers(2, 6)))
    return table(X, 4 * X[:, 0] * X[:, 1] + random.logistic(size=2 * rows) > 0)


def rare_class(random, rows):
    y = random.random(2 * rows) < 0.1
    return table(random.normal(size=(2 * rows, 6)) + y[:, None] * 0.7, y)


def sorted_by_class(random, rows):
    y = random.integers(4, size=2 * rows)
    X = random.normal(size=(4, 6))[y] + random.normal(size=(2 * rows, 6))
    return with_past(table(X, y), lambda past: past.sort_values("y", kind="stable"))


def sorted_by_a_feature(random, rows):
    X = random.normal(size=(2 * rows, 4))
    frame = table(X[:, 1:], signal(random, X, 3), age=(45 + 10 * X[:, 0]).round())
    return with_past(frame, lambda past: past.sort_values("age"))


def sorted_by_two_columns(random, rows):
    X, region = random.normal(size=(2 * rows, 4)), random.integers(5, size=2 * rows)
    y = X[:, 0] + X[:, 1] + random.normal(size=5)[region] + random.logistic(size=2 * rows) > 0
    frame = table(X, y, region=np.array([*"ABCDE"])[region])
    return with_past(frame, lambda past: past.sort_values(["region", "x0"]))


def mixture(random, rows):
    """Each class is a few clusters, which new rows come from too."""
    clusters, seed = random.integers(1, 5), random.integers(2**31)
    shape = {"n_features": 12, "n_informative": 5, "n_clusters_per_class": clusters}
    return table(*make_classification(2 * rows, **shape, random_state=seed))


def one_strong_measurement(random, rows):
    y = random.integers(2, size=2 * rows)
    return table(random.normal(size=(2 * rows, 4)), y, marker=random.normal(3.0 * y).round(2))


def categories(random, rows):
    X, town = random.normal(size=(2 * rows, 3)), random.integers(15, size=2 * rows)
    y = X[:, 0] + random.normal(0, 1.5, 15)[town] + random.logistic(size=2 * rows) > 0
    return table(X, y, town=np.array([*"ABCDEFGHIJKLMNO"])[town])


def harmless_dates_and_ids(random, rows):
    X, at = random.normal(size=(2 * rows, 5)), np.arange(2 * rows)
    return table(X, signal(random, X), ticket_id=1000 + at, opened=START + at // 3)


def many_classes(random, rows):
    count = random.integers(6, 12)
    y = random.integers(count, size=2 * rows)
    return table(random.normal(0, 1.5, (count, 8))[y] + random.normal(size=(2 * rows, 8)), y)


def steady_rule_in_time(random, rows):
    """One reading follows the seasons, and the rule never changes."""
    X, day = random.normal(size=(2 * rows, 5)), np.arange(2 * rows) * 1095 // rows
    X[:, 0] += np.sin(day * 2 * np.pi / 365)
    return table(X, signal(random, X, 3), date=START + day)


def rising_readings(random, rows):
    """One reading creeps upwards, and the rule never changes."""
    X, at = random.normal(size=(2 * rows, 5)), np.arange(2 * rows)
    X[:, 0] += random.uniform(0.5, 2) * (at / rows - 0.5)
    return table(X, signal(random, X, 3), date=START + at // 3)


def noise(random, rows):
    return table(random.normal(size=(2 * rows, 12)), random.integers(2, size=2 * rows))


def _subjects(random, rows):
    """Several measurements of each subject, who has one label."""
    subject = runs(random, rows, rows // random.integers(3, 12))
    traits = random.normal(size=(subject.max() + 1, 8))
    X = traits[subject] + random.normal(0, random.uniform(0.15, 0.5), (2 * rows, 8))
    return X, signal(random, traits, 1)[subject], subject


def unnamed_subjects(random, rows):
    return table(*_subjects(random, rows)[:2])


def shuffled_unnamed_subjects(random, rows):
    return shuffled(random, unnamed_subjects(random, rows))


def shuffled_subjects_with_ids(random, rows):
    X, y, subject = _subjects(random, rows)
    return shuffled(random, table(X, y, patient_id=[f"P{each}" for each in subject]))


def near_copies(random, rows):
    """The past was padded with slightly changed copies of its rows."""
    X = random.normal(size=(2 * rows, 6))
    y, origin = signal(random, X, 1), random.integers(rows // 2, size=rows)
    X[:rows], y[:rows] = X[origin] + random.normal(0, 0.03, (rows, 6)), y[origin]
    return table(X, y)


def batch_numbers(random, rows):
    """Each batch has a failure rate of its own."""
    batch, X = runs(random, rows, random.integers(12, 50)), random.normal(size=(2 * rows, 4))
    rates = random.normal(0, 2.5, batch.max() + 1)
    return table(X, X[:, 0] + rates[batch] + random.logistic(size=2 * rows) > 0, lot=batch)


def shuffled_sites(random, rows):
    """Each site's instrument has its own offsets, and its patients their own rate of illness."""
    site = runs(random, rows, random.integers(15, 40))
    X = random.normal(0, 2, (site.max() + 1, 8))[site] + random.normal(size=(2 * rows, 8))
    rates = random.normal(0, 2.5, site.max() + 1)
    return shuffled(random, table(X, rates[site] + random.logistic(size=2 * rows) > 0))


def campaigns(random, rows):
    """The rate of answers changes from one campaign to the next."""
    campaign, X = runs(random, rows, random.integers(10, 30)), random.normal(size=(2 * rows, 4))
    rates = random.normal(0, 2.5, campaign.max() + 1)
    y = X[:, 0] + rates[campaign] + random.logistic(size=2 * rows) > 0
    return shuffled(random, table(X, y, day=START + np.arange(2 * rows) // 3))


def drifting_rule(random, rows):
    """The columns that matter change as the months go by."""
    X, at = random.normal(size=(2 * rows, 5)), np.arange(2 * rows)
    turn = at / rows * random.uniform(1.5, 4)
    merit = 3 * (np.cos(turn) * X[:, 0] + np.sin(turn) * X[:, 1])
    return table(X, merit + random.logistic(size=2 * rows) > 0, date=START + at // 3)


def fading_signal(random, rows):
    """The best column says less and less, and nothing soon after the past ends."""
    X, at = random.normal(size=(2 * rows, 4)), np.arange(2 * rows)
    merit = 4 * np.maximum(1.1 - at / rows, 0) * X[:, 0] + 0.7 * X[:, 1]
    return table(X, merit + random.logistic(size=2 * rows) > 0, date=START + at // 3)


def undated_drift(random, rows):
    return drifting_rule(random, rows).drop(columns="date")


def wandering_sensors(random, rows):
    """A log in which the readings and the state both change slowly, and have no connection."""
    steps = pd.DataFrame(random.normal(size=(2 * rows + 200, 7)))
    slow = steps.ewm(span=random.integers(20, 60)).mean().to_numpy()[200:]
    return table(10 * slow[:, 1:], slow[:, 0] > 0)


def recorded_outcome(random, rows):
    """A column that was filled in afterwards, and is right but for a few rows."""
    X = random.normal(size=(2 * rows, 4))
    y = signal(random, X, random.uniform(0, 1.2))
    is_closed = y ^ (random.random(2 * rows) < random.uniform(0.02, 0.07))
    is_closed[rows:] = False
    return table(X, y, status=np.where(is_closed, "closed", "open"))


HONEST = [
    plain,
    curved,
    rare_class,
    sorted_by_class,
    sorted_by_a_feature,
    sorted_by_two_columns,
    mixture,
    one_strong_measurement,
    categories,
    harmless_dates_and_ids,
    many_classes,
    steady_rule_in_time,
    rising_readings,
]
TREACHEROUS = [
    noise,
    unnamed_subjects,
    shuffled_unnamed_subjects,
    shuffled_subjects_with_ids,
    near_copies,
    batch_numbers,
    shuffled_sites,
    campaigns,
    drifting_rule,
    fading_signal,
    undated_drift,
    wandering_sensors,
    recorded_outcome,
]

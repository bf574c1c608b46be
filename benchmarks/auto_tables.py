"""The tables that defaults are chosen and checked on, with their numbers of rows.

They are the cards' tables and those in $CLFBENCH_DATA/field, whose label is the last column.
crx and heart-statlog repeat other tables, and names is text.
"""

import os
from pathlib import Path

CARDS = {
    "adult": 32561, "australian": 690, "balance-scale": 625, "banknote": 1372, "breast-cancer": 569,
    "breast-cancer-original": 699, "car": 1728, "dermatology": 366, "ecoli": 336, "german": 1000,
    "glass": 214, "haberman": 306, "heart": 303, "house-votes": 435, "ilpd": 583, "ionosphere": 351,
    "iris": 150, "letter-recognition": 20000, "magic04": 19020, "mushroom": 8124, "parkinsons": 195,
    "pendigits": 10992, "satimage": 6435, "seeds": 210, "segment": 2310, "sonar": 208,
    "spambase": 4601, "tic-tac-toe": 958, "transfusion": 748, "user-knowledge": 403, "vehicle": 846,
    "wine": 178, "winequality-red": 1599, "yeast": 1484,
}  # fmt: skip
FIELD = {
    "automobile": 156, "banana": 5300, "benefits": 4877, "breast": 277, "carseats": 400,
    "chile-vote": 2532, "college": 777, "computers": 6259, "crashes": 26217, "dengue": 2000,
    "fishing-mode": 1182, "flare": 1066, "hayes-roth": 160, "health-insurance": 8802,
    "leaves": 1907, "led7digit": 500, "lending-club": 9857, "marketing": 6876, "newthyroid": 215,
    "nursery": 12958, "optdigits": 5620, "part-time": 28155, "remote-work": 5594, "ring": 7400,
    "self-rated-health": 20186, "telco-churn": 7043, "titanic": 2201,
}  # fmt: skip
ROWS = dict(sorted((CARDS | FIELD).items(), key=lambda table: table[::-1]))


def source(name):
    """The table as a config's `dataset`."""
    if name in CARDS:
        return name
    path = Path(os.environ["CLFBENCH_DATA"], "field", f"{name}.csv.gz")
    return {"path": str(path), "label": "label"}

"""Upgrade what an earlier release stored, once, as it is loaded. No file is rewritten."""

import re
from typing import Any

Json = dict[str, Any]

_VOIDING_DUPLICATES = 5.0  # the percentage of test rows from which duplicates voided a result


def upgrade_dataset(stored: Json) -> Json:
    """Return one of run.json's `datasets` with every key that a run writes today."""
    dependence = "same_rows" if stored.get("split") == "fixed" else "overlapping"
    findings = {} if "findings" in stored else {"findings": _findings(stored)}
    return {"dependence": dependence} | findings | stored


def _findings(stored: Json) -> list[Json]:
    """Make notes of plain sentences: warnings void the result, and the rest are details."""
    sentences = list(stored.get("notes") or ())
    warnings = stored["warnings"] if "warnings" in stored else _warnings_among(sentences)
    kinds = {sentence: kind for kind, sentence in warnings.items()}
    return [
        {
            "kind": kinds.get(sentence, "data"),
            "subject": "",
            "sentence": sentence,
            "weight": "voids" if sentence in kinds else "detail",
        }
        for sentence in dict.fromkeys([*sentences, *kinds])
    ]


def _warnings_among(sentences: list[str]) -> dict[str, str]:
    """Find the warnings by their fixed words, in a run that did not store them apart."""
    warnings = {}
    for sentence in map(str, sentences):
        share = re.match(r"([\d.]+)% of test rows have a duplicate", sentence)
        if share and float(share[1]) >= _VOIDING_DUPLICATES:
            warnings["duplicates"] = sentence
        elif sentence.startswith("a feature gives the label away"):
            warnings["leak"] = sentence
    return warnings

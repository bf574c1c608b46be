"""A method's `threshold`: a probability, `tune`, `balanced`, a sensitivity or a specificity."""

from clfbench.config.document import Document, plain
from clfbench.config.method import Method, Threshold
from clfbench.config.metrics import MetricChoice
from clfbench.config.parts import Given
from clfbench.errors import InputError
from clfbench.learn.parameters import is_number

_FORMS = "a probability between 0 and 1, tune, balanced, {sensitivity: 0.9} or {specificity: 0.9}"


def read_threshold(document: Document, given: Given | None) -> Threshold | None:
    if given is None or (value := plain(given.value)) is None:
        return None
    if value in ("tune", "balanced"):
        return Threshold(value, None, document.where(given.keys))
    kind, share = "probability", value
    if isinstance(value, dict) and list(value) in (["sensitivity"], ["specificity"]):
        [(kind, share)] = value.items()
    if not (is_number(share) and 0 < share < 1):
        raise document.error(given.keys, f"got {value!r}. Give {_FORMS}.")
    return Threshold(kind, float(share), document.where(given.keys))


def check_thresholds(methods: tuple[Method, ...], first: MetricChoice) -> None:
    for method in methods:
        if (
            method.threshold
            and method.threshold.kind == "tune"
            and first.metric().reads != "labels"
        ):
            raise InputError(
                f"{method.threshold.where}: it is tuned for the first metric, and no threshold "
                f"changes {first.name}. Put a metric of labels first, such as balanced_accuracy."
            )

"""What the audit's checks return."""

from dataclasses import dataclass

from clfbench.notes import Weight


@dataclass(frozen=True)
class Finding:
    kind: str
    names: tuple[str, ...]  # what `accept` must list to overrule it
    fact: str  # with no full stop
    remedy: str
    weight: Weight

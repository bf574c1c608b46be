"""A checked config."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, model_validator

from clfbench.config.base import Section, Text
from clfbench.config.source import Source
from clfbench.errors import InputError, suggest

MOST_SPLITS = 10_000
MOST_CANDIDATES = 20_000

T = TypeVar("T")
Whole = Annotated[int, Field(strict=True)]


@dataclass(frozen=True)
class Component:
    """A preprocessing step, a kernel or a classifier. A name with a dot is an import path."""

    name: str
    params: dict[str, Any] = field(default_factory=dict)
    tune: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    where: str = field(default="", compare=False)  # its file, line and key, for messages

    @property
    def is_imported(self) -> bool:
        return "." in self.name

    def values(self, parameter: str) -> tuple[Any, ...]:
        """All that the parameter may be."""
        return self.tune.get(parameter) or (self.params.get(parameter),)

    def resolved(self) -> dict[str, Any]:
        tuned = {key: {"tune": list(values)} for key, values in self.tune.items()}
        return {"name": self.name, **self.params, **tuned}


@dataclass(frozen=True)
class Method:
    name: str
    preprocess: tuple[Component, ...]
    kernel: Component | None
    classifier: Component

    @property
    def components(self) -> tuple[Component, ...]:
        return (*self.preprocess, *filter(None, [self.kernel]), self.classifier)

    @property
    def n_candidates(self) -> int:
        return math.prod(len(values) for part in self.components for values in part.tune.values())

    def resolved(self) -> dict[str, Any]:
        return {
            "preprocess": [step.resolved() for step in self.preprocess],
            "kernel": self.kernel and self.kernel.resolved(),
            "classifier": self.classifier.resolved(),
        }


class Protocol(Section):
    test_size: Annotated[float, Field(gt=0, lt=1)] | None = None
    folds: Annotated[Whole, Field(ge=2)] | None = None
    trials: Annotated[Whole, Field(ge=1)] = 5
    seed: Annotated[Whole, Field(ge=0, lt=2**32)] = 0
    max_rows: Annotated[Whole, Field(ge=4)] | None = None
    search: Literal["grid", "halving"] | None = None  # left out, it goes by the data's size
    timeout: Annotated[float, Field(gt=0, le=1_000_000)] | None = None  # seconds for one trial

    @model_validator(mode="before")
    @classmethod
    def _default_test_size(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("folds") is given.get("test_size") is None:
            return {**given, "test_size": 0.2}
        return given

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.folds and self.test_size:
            raise ValueError("`folds` takes the place of `test_size`. Keep one of them")
        if self.trials * (self.folds or 1) > MOST_SPLITS:
            raise ValueError(f"trials × folds is over the limit of {MOST_SPLITS:,}. Ask for fewer")
        return self


class Expectation(Section):
    """Left out, `method` and `dataset` mean each one, and `metric` means the first."""

    method: Text | None = None
    dataset: Text | None = None
    metric: Text | None = None
    at_least: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give `at_least` or `at_most`")
        return self


@dataclass(frozen=True)
class Experiment:
    name: str
    origin: str  # the config's file, for messages
    folder: Path  # what its paths are relative to
    datasets: tuple[Source, ...]
    methods: tuple[Method, ...]
    protocol: Protocol
    metrics: tuple[str, ...]
    expect: tuple[Expectation, ...] = ()
    training_scores: bool = False

    def method_named(self, name: str) -> Method:
        return self._named(name, {method.name: method for method in self.methods}, "method")

    def source_named(self, name: str) -> Source:
        return self._named(name, {source.title: source for source in self.datasets}, "dataset")

    def _named(self, name: str, among: dict[str, T], kind: str) -> T:
        if name not in among:
            raise InputError(f"{self.origin} has no {kind} {name!r}. {suggest(name, among)}")
        return among[name]

    def resolved(self) -> dict[str, Any]:
        """A config that says the same, with every method in full and every default filled in."""
        return {
            "dataset": [self._resolved_source(source) for source in self.datasets],
            "methods": {method.name: method.resolved() for method in self.methods},
            "protocol": self.protocol.model_dump(),
            "metrics": list(self.metrics),
            "expect": [expectation.model_dump() for expectation in self.expect],
            "training_scores": self.training_scores,
        }

    def _resolved_source(self, source: Source) -> dict[str, Any]:
        keys = {"name": source.title, **source.model_dump(mode="json", exclude_defaults=True)}
        for key in {"path", "test_path"} & keys.keys():
            keys[key] = Path(os.path.relpath(keys[key], self.folder)).as_posix()
        return keys

"""From a config's Method and a candidate to unfitted estimators."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import pandas as pd

from clfbench.components.classifier import KernelClassifier
from clfbench.components.component import Context, Params, Takes
from clfbench.components.shared_fits import SharesFits
from clfbench.components.step import StepInput
from clfbench.config.method import Method, Part
from clfbench.data.dataset import Dataset
from clfbench.evaluation.pipeline import is_sampler
from clfbench.evaluation.rows import Rows
from clfbench.learn.preprocessing.columns import OnColumns
from clfbench.learn.preprocessing.encoding import Encoder, text_columns

_SAMPLE_ROWS = 300  # on which a step is tried, to see whether it is an imputer or an encoder


def context_for(dataset: Dataset, seed: int, notes: list[str] | None = None) -> Context:
    return Context(seed, dataset.classes, tuple(text_columns(dataset.features)), notes)


@dataclass(frozen=True, eq=False)
class Steps:
    estimators: list[Any]  # an Encoder first
    parts: dict[int, Part] = field(default_factory=dict)  # by the id of the estimator in that list


@dataclass(frozen=True, eq=False)
class Builder:
    """A candidate has a value for each name in the method's `space`."""

    method: Method
    context: Context
    rows: Rows | None = None  # the training rows; without them, steps are taken at their word

    def arguments(self, place: int, candidate: Params) -> Params:
        """Of the part at that place in the method's `parts`."""
        chosen = {key: candidate[name] for key, name in self.method.tuned_names[place].items()}
        return self.method.parts[place].arguments(chosen)

    def step(self, place: int, candidate: Params) -> Any:
        component = self.method.preprocess[place].component
        return component.build(self.arguments(place, candidate), self.context)

    def kernel_arguments(self, candidate: Params) -> Params:
        if self.method.kernel is None:
            return {}
        params = self.arguments(-2, candidate)
        on_kernel = cast(KernelClassifier, self.method.learner).on_kernel
        of_classifier = {key: params.pop(key) for key in on_kernel}
        return self.method.kernel.component.build(params, self.context) | of_classifier

    def classifier(self, candidate: Params) -> Any:
        params = self.kernel_arguments(candidate) | self.arguments(-1, candidate)
        return self.method.classifier.component.build(params, self.context)

    @cached_property
    def first(self) -> Params:
        return self.method.space.each_value_once()[0]

    @cached_property
    def takes(self) -> Takes:
        """The classifier's."""
        return self.method.learner.takes_as_built(self.classifier(self.first))

    @cached_property
    def inputs(self) -> list[StepInput]:
        return [
            part.component.step_input(partial(self.step, place, self.first), self._sample)
            for place, part in enumerate(self.method.preprocess)
        ]

    @cached_property
    def _sample(self) -> tuple[Any, np.ndarray] | None:
        rows = self.rows
        if rows is None or not any(part.is_imported for part in self.method.preprocess):
            return None
        if isinstance(rows.X, pd.DataFrame) or (
            isinstance(rows.X, np.ndarray) and np.isnan(rows.X).any()
        ):
            few = rows.take(np.random.RandomState(0).permutation(len(rows.y))[:_SAMPLE_ROWS])
            return few.X, few.y
        return None

    def built_steps(self, candidate: Params) -> list[Any]:
        return [self.step(at, candidate) for at in range(len(self.method.preprocess))]

    def claiming(self, built: list[Any]) -> dict[int, Any]:
        """By their places, those of the built steps that take a text column for themselves."""
        pairs = enumerate(zip(self.method.preprocess, built, strict=True))
        return {at: step for at, (part, step) in pairs if part.component.claimed_column(step)}

    def steps(self, candidate: Params) -> Steps:
        """Gaps are filled and text is one-hot encoded as early as no later step wants them."""
        built = self.built_steps(candidate)
        claiming = self.claiming(built)
        own = [(at, each) for at, each in enumerate(self.inputs) if at not in claiming]
        has_text = bool(self.context.text_columns) and not claiming
        keeps_text = has_text and self.takes.categories
        keeps_text &= all(each.columns != "numbers" for _, each in own)
        end = len(self.inputs)
        readers = [at for at, each in own if has_text and each.columns != "numbers"]
        last_text = end if keeps_text else max(readers, default=-1)
        imputers = [at for at, each in own if each.gaps == "fills"]
        last_gaps = end if self.takes.gaps else max(imputers, default=-1)

        steps, filled, encoded = Steps([]), False, not has_text
        for at, reads in [*own, (end, StepInput(gaps="passes"))]:
            on_text = has_text and reads.columns == "text"
            fill = at > last_gaps or (reads.gaps == "refuses" and not on_text)
            one_hot = encoded or at > last_text
            if not steps.estimators or (fill and not filled) or (one_hot and not encoded):
                characters = [] if steps.estimators else list(claiming.values())
                steps.estimators.append(Encoder(characters, fill=fill, one_hot=one_hot))
                filled, encoded = fill, one_hot
            if at < end:
                step = built[at]
                step = step if encoded or is_sampler(step) else OnColumns(step, reads.columns)
                steps.estimators.append(step)
                steps.parts[id(step)] = self.method.preprocess[at]
        return steps

    @cached_property
    def shared(self) -> set[str]:
        """The tuned names that are the classifier's own arguments and that its hook can vary."""
        method = self.method
        if not isinstance(method.learner, SharesFits):
            return set()
        built = self.kernel_arguments(self.first).keys() | method.classifier.tune.keys()
        return method.space.dimensions.keys() & built & method.learner.shared

    @cached_property
    def of_steps(self) -> set[str]:
        """The tuned names that belong to steps."""
        of_steps = self.method.tuned_names[: len(self.method.preprocess)]
        return {name for names in of_steps for name in names.values()}

"""`characters`: a text column as a feature for each character at each position."""

from typing import Any

from clfbench.components.component import Context, Params, Takes
from clfbench.components.step import Step
from clfbench.errors import InputError, suggest
from clfbench.learn.parameters import declared
from clfbench.learn.preprocessing.parameters import CharactersParameters


class CharacterFeatures(Step):
    estimator = "clfbench.learn.preprocessing.characters.Characters"
    parameters = declared(CharactersParameters)
    takes = Takes(gaps=True, categories=True, sparse=True)
    uses_labels = False

    def build(self, params: Params, context: Context) -> Any:
        columns, wanted = context.text_columns, params["column"]
        if not columns:
            raise InputError("there is no text column. List one under the dataset's `categorical`.")
        found = [c for c in columns if wanted is None or c.casefold() == wanted.strip().casefold()]
        if len(found) != 1:
            raise InputError(f"`column` must name a text column. {suggest(wanted, columns)}")
        return super().build(params | {"column": found[0]}, context)

    def claimed_column(self, estimator: Any) -> str | None:
        return estimator.column

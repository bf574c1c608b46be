"""`characters`: a text column as a feature for each character at each position."""

from typing import Any

from clfbench.components.component import Context, Params, Takes
from clfbench.components.step import Step
from clfbench.learn.parameters import declared
from clfbench.learn.preprocessing.parameters import CharactersParameters


class CharacterFeatures(Step):
    estimator = "clfbench.learn.preprocessing.characters.Characters"
    parameters = declared(CharactersParameters)
    takes = Takes(gaps=True, categories=True, sparse=True)
    uses_labels = False

    def build(self, params: Params, context: Context) -> Any:
        return super().build(params | {"column": context.text_column(params["column"])}, context)

"""The pictures of `plot`: of stored runs, and of a config's models on its first split."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from clfbench.components import registry
from clfbench.components.component import Component
from clfbench.components.own_code import importing
from clfbench.config.experiment import Experiment
from clfbench.config.load import load_experiment
from clfbench.config.method import Method
from clfbench.config.source import Source
from clfbench.errors import InputError, suggest
from clfbench.notes import Note

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from clfbench.analysis.comparison import Comparison
    from clfbench.data.cards.locate import Progress
    from clfbench.report.document import Block

MOST_PANELS = 36


@dataclass(frozen=True)
class Picture:
    figure: "Figure"
    cautions: Sequence[str] = ()  # what it leaves out, and what may void it
    caption: str = ""
    failures: Sequence[str] = ()  # of methods that could not be fitted

    def save(self, path: Path) -> None:
        from clfbench.report.figures.style import save_figure

        save_figure(self.figure, path)

    def shown_in_notebooks(self) -> "Figure":
        """Return the figure, which a notebook then shows even if pyplot was never used."""
        from clfbench.report.figures.style import image_bytes

        vars(self.figure)["_repr_png_"] = partial(image_bytes, self.figure, "png", dpi=100)
        return self.figure


def check_picture_name(path: Path) -> None:
    """Refuse a name with no known format, before any work is done for it."""
    from clfbench.report.figures.style import image_format

    image_format(path)


def draw_stored(kind: str, tables: "Sequence[Comparison]") -> Picture:
    """Draw one table of stored runs."""
    from clfbench.report import document

    if len(tables) > 1:
        names = "; ".join(f"{each.lineup.name}, {each.metric}" for each in tables)
        raise InputError(
            f"these runs make {len(tables)} tables ({names}). Name one's folders, and one metric."
        )
    [table] = tables
    blocks = _blocks(kind, table)
    left_out = [str(block) for block in blocks if isinstance(block, Note)]
    if not (blocks and isinstance(figure := blocks[0], document.Figure)):
        raise InputError(". ".join(["there is nothing to draw", *left_out]) + ".")
    notes = [*table.lineup.notes, *(note for note in table.notes if note.voids)]
    caption = f"{figure.title}. {figure.caption}"
    return Picture(figure.drawing, [*map(str, notes), *left_out], caption)


def _blocks(kind: str, table: "Comparison") -> "Sequence[Block]":
    from clfbench.report.figures.curves import CURVES
    from clfbench.report.figures.ranks import rank_diagram
    from clfbench.report.figures.sweep import sweep_figure

    if kind == "ranks":
        if not (table.ranking and table.across):
            remedy = "Name one point's folder." if table.lineup.swept else "Name a wider run."
            raise InputError(f"ranks need two methods with scores on two datasets. {remedy}")
        return [rank_diagram(table.ranking)]
    if kind == "sweep":
        if not table.lineup.swept:
            raise InputError("these runs hold no sweep. Name a sweep's folder.")
        return [sweep_figure(table)]
    if kind not in CURVES:
        raise InputError(
            f"kind: {kind!r} is not known. {suggest(kind, [*CURVES, 'ranks', 'sweep'])}"
        )
    if len(table.rows) > MOST_PANELS:
        raise InputError(
            f"these runs have {len(table.rows)} rows, and a picture holds {MOST_PANELS}. "
            "Choose some with --dataset, or name one point of a sweep."
        )
    return CURVES[kind](table.lineup)


@dataclass(frozen=True)
class Subject:
    """The dataset and methods of a config that are to be fitted and drawn."""

    experiment: Experiment
    source: Source
    methods: Sequence[Method]
    remarks: Sequence[str]

    @classmethod
    def of(
        cls, config: str, overrides: Sequence[str], dataset: str | None, methods: Sequence[str]
    ) -> "Subject":
        experiment = load_experiment(config, overrides)
        source = experiment.source_named(dataset) if dataset else experiment.datasets[0]
        chosen = list(map(experiment.method_named, methods or experiment.names_to_fit()))
        is_first_of_many = dataset is None and len(experiment.datasets) > 1
        remarks = [f"drawing {source.title}; --dataset picks another"] if is_first_of_many else []
        return cls(experiment, source, chosen, remarks)

    def boundary(self, features: tuple[str, str] | None, progress: "Progress | None") -> Picture:
        """Draw each method's decision regions."""
        from clfbench.data.load import read_dataset
        from clfbench.evaluation.inspection.pictures import decision_regions
        from clfbench.report.figures.inspection import boundary_figure

        dataset = read_dataset(self.source, progress)
        with importing(self.experiment.code_folder):
            plane = decision_regions(self.experiment, dataset, list(self.methods), features)
        failures = [f"{each.method} failed: {each.error}" for each in plane.regions if each.error]
        return Picture(boundary_figure(plane), self.remarks, failures=failures)

    def training(self, progress: "Progress | None") -> Picture:
        """Draw each perceptron's loss and mistakes by epoch."""
        perceptrons = [each for each in self.methods if _has_epochs(each.classifier.component)]
        if not perceptrons:
            names = registry.CLASSIFIERS
            forms = [name for name in names if _has_epochs(registry.component("classifier", name))]
            raise InputError(
                f"{self.experiment.origin}: only perceptrons train by epoch. Choose a method whose "
                f"classifier is one of {', '.join(forms)}."
            )
        remarks = list(self.remarks)
        if others := [each.name for each in self.methods if each not in perceptrons]:
            remarks.append(f"left out, as only perceptrons train by epoch: {', '.join(others)}")

        from clfbench.data.load import read_dataset
        from clfbench.evaluation.inspection.pictures import training_histories
        from clfbench.report.figures.inspection import training_figure

        dataset = read_dataset(self.source, progress)
        with importing(self.experiment.code_folder):
            histories = training_histories(self.experiment, dataset, perceptrons)
        return Picture(training_figure(dataset.name, histories), remarks)


def _has_epochs(classifier: Component) -> bool:
    return "epochs" in (classifier.parameters or ())

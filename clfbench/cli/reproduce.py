"""`clfbench reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from clfbench import shipped
from clfbench.cli import console
from clfbench.cli.download_bar import DownloadBar
from clfbench.cli.output import FormatOption, OutputFormat, print_blocks
from clfbench.cli.running import JobsOption, any_failed, run_plan
from clfbench.files import write_text


def reproduce(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to store the runs, tables and figures.")
    ] = Path("results/paper"),
    trials: Annotated[
        int, typer.Option(min=2, metavar="N", help="Random 80/20 splits. The paper used five.")
    ] = 5,
    jobs: JobsOption = None,
    format: FormatOption = OutputFormat.table,
) -> None:
    """Make every table and figure of the paper, and judge each of its claims.

    \b
    Example:
      clfbench reproduce --trials 30 --out results/paper-30
    """
    from dataclasses import replace

    from clfbench.config.load import load_experiment
    from clfbench.data.dataset import Dataset
    from clfbench.execution.plan import make_plan
    from clfbench.execution.runner import Options
    from clfbench.paper.evidence import EXPERIMENTS, gather_evidence
    from clfbench.paper.figures import kernel_figure
    from clfbench.paper.tables import paper_tables
    from clfbench.report.document import document_of
    from clfbench.report.figures.distances import separation_figure
    from clfbench.report.figures.style import save_figure
    from clfbench.report.render.markdown import render_markdown
    from clfbench.report.render.records import render_json
    from clfbench.store.folder import check_folder

    plans, unavailable, loaded = {}, dict[str, str](), dict[str, Dataset]()
    for name in EXPERIMENTS:
        check_folder(out / name)
        experiment = load_experiment(
            shipped.CONFIGS / "paper" / f"{name}.yaml", [f"protocol.trials={trials}"]
        )
        # A download that has failed is not tried again for each of the six configs.
        gone = {
            s.title: unavailable[s.title] for s in experiment.datasets if s.title in unavailable
        }
        wanted = tuple(source for source in experiment.datasets if source.title not in gone)
        plan = make_plan(
            replace(experiment, datasets=wanted, given_as=f"paper/{name}"),
            skip_unavailable=True,
            download_progress=DownloadBar,
            loaded=loaded,
        )
        unavailable |= plan.run.unavailable
        told = {"config": experiment.resolved(), "unavailable": gone | plan.run.unavailable}
        plans[name] = replace(plan, run=plan.run.model_copy(update=told))

    runs = [run_plan(plan, out / name, Options(jobs)) for name, plan in plans.items()]
    evidence = gather_evidence(runs, {dataset.name: dataset for dataset in loaded.values()})
    tables = paper_tables(evidence)
    write_text(out / "tables.md", render_markdown(document_of(tables)))
    write_text(out / "tables.json", render_json(document_of(tables)))
    figures = {"figure2": kernel_figure(), "figure3": separation_figure(evidence.separations)}
    for name, figure in figures.items():
        for ending in ("svg", "png"):
            save_figure(figure, out / f"{name}.{ending}")

    print_blocks(tables, format)
    console.say(f"stored in {out}, with tables.md, tables.json, figure2 and figure3")
    for remedy in unavailable.values():
        console.error(remedy)
    if unavailable or any(map(any_failed, runs)):
        raise typer.Exit(console.PARTLY_FAILED)

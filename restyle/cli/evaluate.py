from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from restyle.cli.options import Encoding


def evaluate(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="FILE|MODEL",
            help="A table with an `output` column; plain lines, a file a source style; "
            "a model folder; or a release's number.",
        ),
    ],
    name: Annotated[str, Option(help="The system's name in the report.")],
    encoding: Encoding = None,
) -> None:
    """Add someone's outputs, a model or a release to the comparison. Nothing retrains."""
    from restyle.artifacts import layout
    from restyle.config.params import load_params
    from restyle.flows.pipeline import locked_workspace, reproduce
    from restyle.tasks.report.summary import show
    from restyle.workspace.adding import add_model, add_outputs, model_among
    from restyle.workspace.plugins import metric_stages

    if not layout.TEST_CASES.exists():
        reproduce(["preprocess"])
    with locked_workspace() as params:
        if model := model_among(paths):
            add_model(params, name, model)
        else:
            add_outputs(params, name, paths, encoding)
    stages = [f"external@{name}", "evaluate-cases", f"evaluate-external@{name}", "report"]
    stages += metric_stages(params, [f"evaluate-external@{name}"])
    if not layout.JUDGES.exists():
        stages += ["judges", *(f"judges-extra@{judge}" for judge in params.evaluation.extra_judges)]
    reproduce(stages, upstream=False)
    show(load_params())

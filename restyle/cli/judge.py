from pathlib import Path
from typing import Annotated

from typer import Option, echo

from restyle.cli.options import KEEPS_HELP, Encoding, Keeps


def judge(
    file: Annotated[Path, Option("--input", help="A table with the columns `source` and `output`.")],
    output: Annotated[Path | None, Option(help="The file to write. Its suffix chooses the format.")] = None,
    keeps: Annotated[Keeps, Option(case_sensitive=False, help=KEEPS_HELP)] = Keeps.MEANING,
    encoding: Encoding = None,
) -> None:
    """Score anyone's rewrites for meaning and fluency. It needs no workspace."""
    from contextlib import suppress

    from restyle.config.params import load_params
    from restyle.errors import RestyleError
    from restyle.files.sinks import check_output
    from restyle.metrics.settings import JudgeModels
    from restyle.metrics.tables import judge_table

    check_output(output, file)
    models, device = JudgeModels(), "auto"
    with suppress(RestyleError):  # a workspace may name local copies of the models
        params = load_params()
        models, device = params.evaluation.models, params.device
    echo(judge_table(file, output, keeps.value, models, device, encoding), err=True)

"""`python -m restyle.tasks STAGE [NAME]`, the command of every stage in `dvc.yaml`."""

import importlib
import os
import sys
from pathlib import Path

from restyle.config.params import load_params, load_resolved
from restyle.errors import one_line_errors
from restyle.runtime.extras import require_training
from restyle.runtime.garbage import collect_seldom
from restyle.tasks.guard import guarded
from restyle.workspace.pipeline import check_stages, check_version
from restyle.workspace.trust import trust


def main(stage: str, *names: str) -> None:
    with one_line_errors():
        require_training("the pipeline")
        if is_under_dvc := "DVC_STAGE" in os.environ:
            check_version()
        params = load_resolved() if is_under_dvc and stage not in ("setup", "config") else load_params()
        if is_under_dvc and stage in ("config", "prompts", "needs"):
            check_stages(params)
        trust(Path.cwd(), params.teacher)
        params.teacher.name_endpoint()
        # Set before torch loads. The thread count changes results, so it is a setting and not the machine's.
        for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ[variable] = str(params.threads)
        with guarded("-".join([stage, *names])):
            importlib.import_module(f"restyle.tasks.{stage}").run(params, *names)


if __name__ == "__main__":
    collect_seldom()
    main(*sys.argv[1:])

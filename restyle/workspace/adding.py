"""Adding someone's outputs, or a model's, to the workspace in the current folder."""

from collections.abc import Sequence
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import sha256, write_text
from restyle.artifacts.schemas.corpus import Case, read_cases, read_language, read_styles
from restyle.config.editing import with_values
from restyle.config.params import NAME, Params
from restyle.corpora.outputs import align_outputs, write_outputs
from restyle.errors import RestyleError
from restyle.releases.records import SEEN
from restyle.releases.seen import unseen
from restyle.releases.store import Releases
from restyle.rewriting.folder import read_manifest
from restyle.text.languages import language_named
from restyle.text.styles import style_among


def add_outputs(params: Params, name: str, files: Sequence[Path], encoding: str | None = None) -> None:
    """Check the files, keep their outputs beside the sources, and list them under `external`.

    Plain lines mean nothing once the test set changes; with their sources they can still be joined.
    """
    _check_name(params, name)
    cases = read_cases()
    write_outputs(_table_of(name), cases, align_outputs(files, cases, read_styles(), encoding))
    _list(name)


def add_model(params: Params, name: str, folder: Path) -> None:
    """The same, for the outputs and attempts that the model gives now. It is not needed afterwards."""
    _check_name(params, name)
    manifest, cases = read_manifest(folder), read_cases()
    if lacking := sorted({case.target for case in cases if not style_among(case.target, manifest.offered)}):
        raise RestyleError(
            f"the model {folder} does not write {', '.join(map(repr, lacking))}, which the test cases "
            f"ask for; it writes {', '.join(map(repr, manifest.offered))}"
        )
    seen = None
    if (folder / SEEN).exists():
        sources = [case.source for case in cases]
        seen = unseen(sources, [folder / SEEN], language_named(read_language())).count(False)
    renamed = [case._replace(target=style_among(case.target, manifest.offered) or "") for case in cases]
    write_outputs(_table_of(name), cases, *_rewrite(params, folder, renamed, f"evaluate-{name}"))
    _list(name, model=f"sha256-{manifest.checksum[:16]}", seen=seen)


def model_among(paths: Sequence[Path]) -> Path | None:
    """The model folder that they name, if they are not files of outputs. A number is a release."""
    models = [path for path in paths if path.is_dir() or (str(path).isdecimal() and not path.exists())]
    if not models:
        return None
    if len(paths) > 1:
        raise RestyleError(f"{models[0]} is not a file of outputs. Give a model or a release alone")
    if models[0].is_dir():
        return models[0]
    releases = Releases()
    if (number := int(models[0].name)) not in (kept := releases.on_disk()):
        listed = ", ".join(map(str, kept)) or "none"
        raise RestyleError(f"there is no file or release {models[0]}; the releases on disk are: {listed}")
    if damage := releases.damage_of(number):
        raise RestyleError(damage)
    return releases.folder(number)


def _rewrite(params: Params, folder: Path, cases: Sequence[Case], label: str) -> tuple[list[str], list[str]]:
    """The outputs and the attempts, as the stage `transfer` makes them."""
    import torch

    from restyle.api import load_in_workspace
    from restyle.distillation.scoring import scoring
    from restyle.metrics.cases import attempt_cases, rewrite_noting_withheld

    torch.set_num_threads(params.threads)
    model = load_in_workspace(folder, params.device)
    with scoring(layout.ANSWERS):
        rewrites, withheld = rewrite_noting_withheld(model, cases, label)
        attempts = attempt_cases(model, cases, rewrites, withheld, f"{label}, attempts")
    return [rewrite.text for rewrite in rewrites], [attempt.text for attempt in attempts]


def _check_name(params: Params, name: str) -> None:
    if not NAME.fullmatch(name):
        raise RestyleError(f"--name {name!r}: a name may have only letters, digits, - and _")
    others = [key for key, entry in params.external.items() if (key, entry.kind) != (name, "added")]
    if name.lower() in map(str.lower, ["human", *params.runs, *others]):
        raise RestyleError(f"--name {name}: the comparison already has a row of that name")


def _table_of(name: str) -> Path:
    return layout.ADDED / f"{name}.parquet"


def _list(name: str, **origin: object) -> None:
    entry = {"kind": "added", "checksum": f"sha256-{sha256(_table_of(name))[:16]}", **origin}
    write_text(layout.PARAMS, with_values(layout.PARAMS.read_bytes().decode(), {("external", name): entry}))

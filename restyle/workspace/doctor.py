"""What this machine and this workspace lack. Every check is local."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

from restyle.artifacts import layout
from restyle.config.params import Params, load_params
from restyle.corpora.downloads import local_folder, pins
from restyle.errors import RestyleError
from restyle.releases.store import Releases
from restyle.runtime.extras import lacking_for_training
from restyle.runtime.hub import is_cached, is_hub_name, knows_only_english
from restyle.runtime.plugins import installed_plugins
from restyle.text.languages import ENGLISH, described
from restyle.workspace.language import unlisted_language
from restyle.workspace.plugins import fault_of

_JAVA = 21
_FREE_GIGABYTES = 2


class Finding(NamedTuple):
    level: Literal["ok", "note", "missing", "invalid"]  # the last two would stop a run here
    subject: str
    text: str


def checkup() -> Iterator[Finding]:
    params, settings = _settings()
    yield settings
    yield from _pipeline(params)
    yield from _lucene(params)
    yield from _plugins()
    if params:
        yield _language(params)
        if _asks_teacher(params) and (
            text := unlisted_language(params.teacher.model, params.data.language_code)
        ):
            yield Finding("note", "teacher", text)
    yield from map(_pretrained, _pretrained_names(params) if params else ())
    yield _data_folder()
    if params and not params.data.benchmark:
        yield _raw_data()
    yield from _releases()
    yield _disk()
    yield _device(params.device if params else "auto")


def _settings() -> tuple[Params | None, Finding]:
    subject = str(layout.PARAMS)
    if not layout.PARAMS.exists():
        return None, Finding("note", subject, "this folder is not a workspace; `restyle init` makes one")
    try:
        params = load_params()
    except RestyleError as error:
        return None, Finding("invalid", subject, str(error).removeprefix(f"{subject}: "))
    return params, Finding("ok", subject, f"preset {params.preset}; systems {', '.join(params.systems)}")


def _pipeline(params: Params | None) -> Iterator[Finding]:
    if lacking := lacking_for_training():
        yield Finding("missing" if params else "note", "pipeline", f"training needs {lacking}")
    else:
        yield Finding("ok", "pipeline", "the `train` extra is installed")
        if path := shutil.which("git"):
            yield Finding("ok", "git", path)
        else:
            yield Finding("missing", "git", "DVC needs it; install it with your package manager")


def _lucene(params: Params | None) -> Iterator[Finding]:
    users = [
        name
        for name, config in _training(params).items()
        if config.get("retriever") == "sparse" and config["bm25"]["engine"] == "lucene"
    ]

    def lacking(subject: str, remedy: str) -> Finding:
        if users:
            return Finding("missing", subject, f"{', '.join(users)} needs it; {remedy}")
        return Finding("note", subject, f"only `engine: lucene` needs it; {remedy}")

    if find_spec("pyserini"):
        yield Finding("ok", "Pyserini", "installed")
    else:
        yield lacking("Pyserini", "install restyle with its `lucene` extra")
    if (version := _java_version()) >= _JAVA:
        yield Finding("ok", f"Java {_JAVA}", f"found {version}")
    else:
        remedy = f"install it (conda-forge has openjdk={_JAVA}) and set JAVA_HOME"
        yield lacking(f"Java {_JAVA}", f"found {version or 'none'}, so {remedy}")


def _plugins() -> Iterator[Finding]:
    """One that the workspace uses has already made its settings invalid, if it has a fault."""
    for plugin in installed_plugins():
        subject, fault = f"{plugin.kind} {plugin.name}", fault_of(plugin)
        yield Finding("note" if fault else "ok", subject, fault or f"{plugin.distribution} {plugin.version}")


def _java_version() -> int:
    java = Path(home, "bin", "java") if (home := os.environ.get("JAVA_HOME")) else "java"
    try:
        said = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    except OSError:
        return 0
    return int(found[1]) if (found := re.search(r'version "(?:1\.)?(\d+)', said)) else 0


def _training(params: Params | None) -> dict[str, dict[str, Any]]:
    return {name: params.training_of(name).model_dump() for name in params.systems} if params else {}


def _pretrained_names(params: Params) -> list[str]:
    names: list[str | None] = [params.judges.style.model, params.checker.vectors]
    models = params.evaluation.models
    if params.data.language_code in (None, ENGLISH.code):
        names += [params.evaluation.fluency_model, models.fluency, *models.of_english_meaning(params.keeps)]
    else:
        names.append(models.multilingual)
    names += [judge.model for judge in params.evaluation.extra_judges.values()]
    names += [
        config.get(key) for config in _training(params).values() for key in ("vectors", "base", "model")
    ]
    if _asks_teacher(params) and not params.teacher.endpoint:
        names.append(params.teacher.model)
    return list(dict.fromkeys(filter(None, names)))


def _asks_teacher(params: Params) -> bool:
    return "prompted" in params.methods or bool(params.has_teacher and params.asking.sentences)


def _language(params: Params) -> Finding:
    if (code := params.data.language_code) is None:
        return Finding("note", "language", "data.language names none, so the text is cut up as English is")
    unsuited = [name for name in _pretrained_names(params) if knows_only_english(name)]
    if code != ENGLISH.code and unsuited:
        text = f"{described(code)}, but these know only English: {', '.join(unsuited)}; see docs/languages.md"
        return Finding("note", "language", text)
    return Finding("ok", "language", described(code))


def _pretrained(name: str) -> Finding:
    from huggingface_hub import constants

    if Path(name).is_dir():
        return Finding("ok", name, "a local folder")
    if not is_hub_name(name):
        return Finding("invalid", name, "neither a folder nor a name on the Hugging Face hub")
    if is_cached(name):
        return Finding("ok", name, "cached")
    if constants.HF_HUB_OFFLINE:
        return Finding(
            "missing", name, "not cached; unset HF_HUB_OFFLINE, or name a local copy in params.yaml"
        )
    return Finding("note", name, "not cached yet; the first run downloads it from the Hugging Face hub")


def _data_folder() -> Finding:
    if (folder := local_folder()) is None:
        return Finding("ok", "RESTYLE_DATA", "not set, so benchmarks are downloaded when needed")
    if not folder.is_dir():
        return Finding(
            "invalid", "RESTYLE_DATA", f"{folder} is not a folder; unset it to download benchmarks"
        )
    lacking = (name for name in pins() if not (folder / name).is_file())
    # Files that match line by line may be the columns of one table.
    if absent := [name for name in lacking if not (folder / f"{name.partition('.')[0]}.tsv").is_file()]:
        return Finding(
            "note", "RESTYLE_DATA", f"{folder} lacks {len(absent)} benchmark files, like {absent[0]}"
        )
    return Finding("ok", "RESTYLE_DATA", str(folder))


def _raw_data() -> Finding:
    paths = [path for path in layout.RAW.rglob("[!.]*") if not path.is_dir()]
    if broken := [path for path in paths if not path.exists()]:
        return Finding("missing", str(broken[0]), f"links to {broken[0].readlink()}, which is gone")
    if not paths:
        return Finding("missing", str(layout.RAW), "empty; put your labelled files there")
    return Finding("ok", str(layout.RAW), ", ".join(sorted(path.name for path in paths)))


def _releases() -> Iterator[Finding]:
    releases = Releases()
    if not layout.PARAMS.exists() and not releases.link.is_symlink():  # a `releases` folder of something else
        return
    try:
        live = releases.live()
        if damage := releases.damage_of_history():
            remedy = "`restyle retrain` or a rollback rebuilds it, and keeps a copy"
            yield Finding("invalid", "release history", f"{damage}; {remedy}")
    except (RestyleError, OSError) as error:
        yield Finding("invalid", str(releases.root), str(error))
        return
    for number in sorted({*releases.on_disk(), *([] if live is None else [live])}):
        subject, damage = f"release {number}", releases.damage_of(number)
        if number == live and damage:
            remedy = "it is the live one, so run `restyle retrain` or `restyle releases rollback`"
            yield Finding("invalid", subject, f"{damage}; {remedy}")
        elif number == live:
            yield Finding("ok", subject, "live and intact")
        elif damage:
            yield Finding("note", subject, f"{damage}; no rollback leads to it")


def _disk() -> Finding:
    free = shutil.disk_usage(".").free / 1e9
    if free < _FREE_GIGABYTES:
        return Finding("note", "disk", f"only {free:.1f} GB free; `dvc gc --workspace` drops old results")
    return Finding("ok", "disk", f"{free:.0f} GB free")


def _device(name: str) -> Finding:
    import torch

    from restyle.runtime.devices import choose_device, why_not_cuda

    try:
        device = choose_device(name)
    except RestyleError as error:
        return Finding("missing", "device", str(error))
    if device.type == "cuda":
        return Finding("ok", "device", f"CUDA, {torch.cuda.get_device_name(device)}")
    if name != "auto":
        return Finding("ok", "device", name)
    cause = why_not_cuda()
    return Finding(
        "note", "device", f"torch {torch.__version__} will use the CPU, as {cause}; only `paper` wants a GPU"
    )

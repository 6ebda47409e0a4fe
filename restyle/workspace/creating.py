"""Making a workspace."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

from restyle.artifacts import layout
from restyle.config.editing import with_values
from restyle.config.params import Params, checked, read_params
from restyle.config.yaml_reading import parse_yaml
from restyle.corpora.benchmarks import load_benchmark, published_files
from restyle.corpora.dataset import Dataset
from restyle.corpora.directions import toward
from restyle.corpora.labelled import raw_files, with_encodings
from restyle.corpora.preparing import Summary, corpus_tables, summarise
from restyle.corpora.settings import WITH_PAIRS, Benchmark, DataConfig, name_in_raw
from restyle.distillation.prompts import with_style_names
from restyle.errors import RestyleError
from restyle.workspace.following_pairs import following_pairs
from restyle.workspace.language import code_of, models_for
from restyle.workspace.links import link_to
from restyle.workspace.papers import FAITHFUL, WORDS, faithful_choice, papers_settings
from restyle.workspace.recommend import Suited, Tables, suited
from restyle.workspace.repository import REPOSITORY_FILES, initialise_repository
from restyle.workspace.sentiment import is_sentiment
from restyle.workspace.settling import Changes, data_settings
from restyle.workspace.starting import read_start
from restyle.workspace.trust import trust
from restyle.workspace.upgrading import DEFAULTS, upgrade

DEFAULT_SYSTEMS = ("graft", "pto", "tsst")

_PAIRS = layout.RAW / "pairs"
_RECASTS_MIN_QUALITY = 0.7  # on Yelp dev, 86% of the rewrites that reach it are acceptable


def create_workspace(
    root: Path,
    *,
    benchmark: str | None = None,
    files: Sequence[Path] = (),
    text: str | None = None,
    label: str | None = None,
    reference: str | None = None,
    preset: str | None = None,
    to: Sequence[str] = (),
    keeps: str | None = None,
    pairs: Sequence[Path] = (),
    pair_columns: Sequence[str] = (),
    describe: Mapping[str, str] | None = None,
    teacher: str | None = None,
    endpoint: str | None = None,
    label_as: Mapping[str, str] | None = None,
    encoding: str | None = None,
    language: str | None = None,
) -> tuple[Summary, Suited]:
    """Check the data, then make a workspace for it in `root`. A failure leaves nothing behind."""
    for name in (layout.PARAMS, layout.PIPELINE):
        if (root / name).exists():
            raise RestyleError(
                f"{root} already has a {name}, which is not overwritten: choose another folder"
            )
    data = DataConfig.model_construct(
        benchmark=benchmark,
        text=text,
        label=label,
        reference=reference,
        label_as=dict(label_as or {}) or None,
        encoding=encoding,
        language=language and code_of(language),
        skip_markup=not benchmark,
        to=list(to) or None,
        pairs=_PAIRS.name if pairs else None,
        pair_columns=list(pair_columns) or None,
    )
    preset = preset or ("quick" if benchmark == "sample" else "standard")
    presets = read_params(DEFAULTS)["presets"]
    changes = _settings(data.model_dump(), preset, presets, keeps)
    changes["teacher", "describe"] = dict(describe or {})
    changes |= {
        ("teacher", key): value for key, value in (("model", teacher), ("endpoint", endpoint)) if value
    }
    links = _raw_links(root, files, pairs)
    in_order = [links[name] for name in sorted(links)]  # as the stage will read them
    paired = [file for name, file in links.items() if pairs and _PAIRS in name.parents]
    if benchmark:
        dataset = toward(load_benchmark(benchmark), to)
    else:
        dataset, data = read_start(in_order, paired, with_encodings(data, in_order), describe or {})
        guessed = {name_in_raw(name): own for name in links if (own := data.encoding_for(links[name]))}
        changes["data", "encoding"] = encoding or guessed or None
        changes |= {("data", "small_start"): data.model_dump()["small_start"], ("data", "to"): data.to}
        changes |= data_settings(data, dataset.origin.chosen, dataset.styles)
    changes |= {("data", "language"): dataset.language} | models_for(dataset.language, presets)
    if not (benchmark or keeps):
        changes["evaluation", "keeps"] = _keeps(
            _draft(changes | _systems(["pto"]) | {("variants",): {}, ("release", "system"): "pto"}), dataset
        )
    tables = corpus_tables(dataset, None, 0, vocabulary=WORDS if preset == FAITHFUL else None)
    summary = summarise(benchmark, dataset, tables)

    if preset == FAITHFUL:
        if data.small_start:
            raise RestyleError("the papers' methods need 100 labelled rows a style: choose another preset")
        choice = faithful_choice(len(tables[layout.TRAIN]))
    else:
        choice, changes = _with_systems(changes, data, summary["styles"], tables)
    if choice.follows_pairs:
        changes |= following_pairs(presets)
    params = _params_text(changes | papers_settings(preset))

    made = [
        layout.PARAMS,
        layout.PIPELINE,
        layout.ORIGINS,
        layout.STATE,
        layout.NEEDS,
        layout.RAW / ".gitkeep",
    ]
    with _undone_on_failure([root / name for name in (*made, *links, *REPOSITORY_FILES)]):
        (root / layout.RAW).mkdir(parents=True, exist_ok=True)
        (root / layout.RAW / ".gitkeep").touch()
        for name, file in links.items():
            if not (root / name).exists():
                link_to(root / name, file.absolute())
        (root / layout.PARAMS).write_text(params, encoding="utf-8")
        trust(root, upgrade(root).teacher)
        initialise_repository(root)
    return summary, choice


def _settings(data: dict[str, Any], preset: str, presets: Mapping[str, Any], keeps: str | None) -> Changes:
    benchmark = data["benchmark"]
    if benchmark not in (None, *get_args(Benchmark)):
        raise RestyleError(f"no benchmark {benchmark!r}: choose one of {', '.join(get_args(Benchmark))}")
    if preset not in presets:
        raise RestyleError(f"no preset {preset!r}: choose one of {', '.join(presets)}")
    external = {"copy": {"kind": "copy"}}
    if benchmark in ("paradetox", "paradetox-pairs"):
        external["deletion"] = {"kind": "deletion"}
    external |= {name: {"kind": "published"} for name in published_files(benchmark)}
    changes: Changes = {
        ("code",): str(layout.CODE),
        ("preset",): preset,
        ("external",): external,
        ("evaluation", "keeps"): keeps,
    }
    return changes | {("data", key): value for key, value in (data | {"train_limit": None}).items()}


def _keeps(params: Params, dataset: Dataset) -> str:
    with_style_names(params.teacher, dataset.styles)  # a misspelt style is an error, unlike what follows
    try:
        return "topic" if is_sentiment(params, dataset.styles, dataset.train) else "meaning"
    except RestyleError as error:
        print(f"warning: it is not known whether the styles are sentiments: {error}", file=sys.stderr)
        return "meaning"


def _with_systems(
    changes: Changes, data: DataConfig, styles: list[str], tables: Tables
) -> tuple[Suited, Changes]:
    """The system that suits the data, and the settings with it and with those to compare it with."""
    # The papers' methods are for comparison, and cannot learn from pairs.
    names = ["graft"] if data.pairs or data.benchmark in WITH_PAIRS else list(DEFAULT_SYSTEMS)
    changes = dict(changes)
    if data.small_start:
        names, changes["variants",] = ["prompted"], {}
    draft = _draft(changes | _systems([*names, "recast"]))
    choice = suited(draft, styles, tables)
    if data.benchmark == "sample":  # it is there to show every word editor, in minutes
        choice = choice._replace(system="graft", why="the sample is too plain to need more")
    else:
        changes |= _systems([*names, choice.system]) | {("release", "system"): choice.system}
    if data.small_start:
        # The report then shows what the student gave up, and what a cascade would win back.
        changes |= _systems(["recast", "prompted", "cascade"] if choice.system == "recast" else names)
    elif choice.system == "recast":
        changes["checking", "min_quality"] = _RECASTS_MIN_QUALITY
    if choice.system == "recast" and not choice.asks_teacher:
        changes["presets", draft.preset, "teacher", "sentences"] = 0
    return choice, changes


def _systems(methods: Sequence[str]) -> Changes:
    return {("systems",): {name: {"method": name} for name in methods}}


def _draft(changes: Changes) -> Params:
    return checked(parse_yaml(_params_text(changes)))


def _params_text(changes: Changes) -> str:
    return with_values(DEFAULTS.read_text(encoding="utf-8"), changes)


def _raw_links(root: Path, files: Sequence[Path], pairs: Sequence[Path]) -> dict[Path, Path]:
    """Where in `data/raw` each file will be, with those that are there already.

    They are linked and not copied, so rows added to the original or through the link are the same rows.
    """
    links = {path.relative_to(root): path for path in raw_files(root / layout.RAW)} if files or pairs else {}
    for file, home in [*((file, _PAIRS) for file in pairs), *((file, layout.RAW) for file in files)]:
        if not file.is_file():
            problem = "is a folder: name the files in it" if file.is_dir() else "does not exist"
            raise RestyleError(
                f"{file} {problem}" if file.is_dir() or not file.exists() else f"{file} is not a file"
            )
        known = next((name for name, own in links.items() if file.samefile(own)), None)
        if known and home == _PAIRS and _PAIRS not in known.parents:
            raise RestyleError(f"{file} would be read as labelled rows there: move it to {root / _PAIRS}")
        if not known:
            name = file.name.lstrip(".")
            # The name may be a style's, so a second file with it goes into a folder.
            folder = home / str(len(links) + 1) if home / name in links else home
            links[folder / name] = file
    return links


@contextmanager
def _undone_on_failure(paths: Sequence[Path]) -> Iterator[None]:
    """If the block fails, remove those of `paths` and their parents that did not exist before it."""
    new = {place for path in paths for place in (path, *path.parents) if not os.path.lexists(place)}
    try:
        yield
    except BaseException:
        for path in new:
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        raise

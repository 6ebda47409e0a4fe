"""Making a workspace."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

from restyle.artifacts import layout
from restyle.artifacts.disk import remove
from restyle.config.editing import as_yaml
from restyle.config.params import FORMAT, Params, checked
from restyle.config.presets import FAITHFUL, PRESETS, STANDARD, nested
from restyle.corpora.benchmarks import load_benchmark, published_files
from restyle.corpora.dataset import Dataset
from restyle.corpora.directions import toward
from restyle.corpora.labelled import raw_files, with_encodings
from restyle.corpora.preparing import Summary, corpus_tables, summarise
from restyle.corpora.settings import WITH_PAIRS, Benchmark, DataConfig, name_in_raw
from restyle.distillation.prompts import with_style_names
from restyle.errors import RestyleError, warn
from restyle.styles.file import files_of_style
from restyle.text.languages.identifying import code_of
from restyle.workspace.following_pairs import CHECKING, FOLLOWING_PAIRS
from restyle.workspace.links import link_to
from restyle.workspace.recommend import Recommendation, Tables, recommend
from restyle.workspace.repository import DEPLOYMENTS, REPOSITORY_FILES, initialise_repository
from restyle.workspace.sentiment import is_sentiment
from restyle.workspace.settling import Changes, data_settings
from restyle.workspace.starting import read_start, read_styled_start
from restyle.workspace.trust import trust
from restyle.workspace.upgrading import HEADER, LOOPED_OVER, upgrade

DEFAULT_SYSTEMS = ("graft", "pto", "tsst")

_FAST_GRAFT = {"system": "graft", "beam": 2, "candidates": 2, "shortlists": [], "score": {"editor": 1.5}}
_PAIRS = layout.RAW / "pairs"
_TEACHERS_ROWS = 50  # of the test set, on which a student is set beside its teacher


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
    style: Path | None = None,
) -> tuple[Summary, Recommendation]:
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
        to=list(to) or None,
        pairs=_PAIRS.name if pairs else None,
        pair_columns=list(pair_columns) or None,
    )
    changes = _settings(data, preset or ("quick" if benchmark == "sample" else STANDARD), keeps)
    teaching = {"model": teacher, "endpoint": endpoint, "describe": dict(describe or {})}
    changes |= {("teacher", key): value for key, value in teaching.items() if value}
    links = _raw_links(root, files, pairs, style)
    of_style = [name for name in links if style and layout.RAW_STYLE in name.parents]
    in_order = [links[name] for name in sorted(links) if name not in of_style]  # as the stage will read them
    paired = [file for name, file in links.items() if pairs and _PAIRS in name.parents]
    if benchmark:
        dataset = toward(load_benchmark(benchmark), to)
    else:
        data = with_encodings(data, in_order)
        if style:
            dataset, data = read_styled_start(style, in_order, paired, data)
            link = next(name for name in of_style if style.samefile(links[name]))
            changes["data", "style_file"] = link.relative_to(layout.RAW_STYLE).as_posix()
        else:
            dataset, data = read_start(in_order, paired, data, describe or {})
        guessed = {name_in_raw(name): codec for name in links if (codec := data.encoding_for(links[name]))}
        changes["data", "encoding"] = encoding or guessed or None
        changes |= {("data", "small_start"): data.model_dump()["small_start"], ("data", "to"): data.to}
        changes |= data_settings(data, dataset.origin.chosen, dataset.styles)
    changes["data", "language"] = dataset.language
    if data.small_start and preset == FAITHFUL:
        raise RestyleError("the papers' methods need 100 labelled rows a style: choose another preset")
    if guide := dataset.guide:
        changes["teacher", "describe"] = {guide.name: guide.description}
    draft = checked(_values(changes))
    if not (benchmark or keeps):
        changes["evaluation", "keeps"] = _keeps(draft, dataset)
    tables = corpus_tables(dataset, None, 0, vocabulary=draft.data.vocabulary_limit)
    summary = summarise(benchmark, dataset, tables)
    choice, changes = _with_systems(changes, draft, summary["styles"], tables)
    if guide:  # it served to choose the systems, and the stages read it from the style file
        del changes["teacher", "describe"]
    params = HEADER + as_yaml(_values(changes))

    made = [layout.PARAMS, layout.PIPELINE, layout.ORIGINS, layout.STATE, layout.RAW / ".gitignore"]
    with _undone_on_failure([root / name for name in (*made, DEPLOYMENTS, *links, *REPOSITORY_FILES)]):
        (root / layout.RAW).mkdir(parents=True, exist_ok=True)
        for name, file in links.items():
            if not (root / name).exists():
                link_to(root / name, file.absolute())
        (root / layout.PARAMS).write_text(params, encoding="utf-8")
        if not os.path.lexists(root / DEPLOYMENTS):  # a project of the user's may have its own
            shutil.copyfile(Path(__file__).parent / DEPLOYMENTS, root / DEPLOYMENTS)
        trust(root, upgrade(root).teacher)
        initialise_repository(root)
    return summary, choice


def _settings(data: DataConfig, preset: str, keeps: str | None) -> Changes:
    if data.benchmark not in (None, *get_args(Benchmark)):
        raise RestyleError(f"no benchmark {data.benchmark!r}: choose one of {', '.join(get_args(Benchmark))}")
    if preset not in PRESETS:
        raise RestyleError(f"no preset {preset!r}: choose one of {', '.join(PRESETS)}")
    external = {"copy": {"kind": "copy"}}
    if data.benchmark in ("paradetox", "paradetox-pairs"):
        external["deletion"] = {"kind": "deletion"}
    external |= {name: {"kind": "published"} for name in published_files(data.benchmark)}
    changes: Changes = {("format",): FORMAT, ("preset",): preset}
    changes |= {("data", key): value for key, value in data.model_dump().items()} | _systems([])
    return changes | {("evaluation", "keeps"): keeps} | LOOPED_OVER | {("external",): external}


def _keeps(params: Params, dataset: Dataset) -> str:
    with_style_names(params.teacher, dataset.styles)  # a misspelt style is an error, unlike what follows
    try:
        return "topic" if is_sentiment(params, dataset.styles, dataset.train) else "meaning"
    except RestyleError as error:
        warn(f"it is not known whether the styles are sentiments: {error}")
        return "meaning"


def _with_systems(
    changes: Changes, draft: Params, styles: list[str], tables: Tables
) -> tuple[Recommendation, Changes]:
    """The system that suits the data, and the settings with it and with those to compare it with."""
    data, changes = draft.data, dict(changes)
    if draft.preset == FAITHFUL:
        changes |= _systems(["pto", "tsst"]) | {("release", "system"): "pto"}
        return recommend(draft, styles, tables), changes
    choice = recommend(checked(_values(changes | _systems(["recast"]))), styles, tables)
    if data.benchmark == "sample":  # it is there to show every word editor, in minutes
        choice = choice._replace(system="graft", why="the sample is too plain to need more")
        changes["systems",] = {
            **_systems(DEFAULT_SYSTEMS)["systems",],
            **{f"tsst-{kind}": {"method": "tsst", "retriever": kind} for kind in ("sparse", "random")},
        }
    elif data.small_start:
        # The report then shows what the student gave up, and what a cascade would win back.
        changes |= _systems([choice.system], ["prompted", "cascade"] if choice.system == "recast" else [])
    else:
        # The papers' methods are for comparison, and cannot learn from pairs.
        rivals = ["graft"] if data.pairs or data.benchmark in WITH_PAIRS else DEFAULT_SYSTEMS
        changes |= _systems([*rivals, choice.system], ["prompted"] if choice.asks_teacher else [])
    changes["release", "system"] = choice.system
    if not data.small_start:
        changes["variants",] = {"graft-fast": _FAST_GRAFT}
    if choice.system == "recast" and not choice.asks_teacher:
        changes["presets", draft.preset, "teacher", "sentences"] = 0
    if data.style_file and choice.system != "recast" and draft.asking.fewest:  # nothing would learn from them
        changes["presets", draft.preset, "teacher", "fewest"] = 0
    if choice.follows_pairs and choice.system == "graft":
        changes["checking",] = CHECKING
    return choice, changes | (FOLLOWING_PAIRS if choice.follows_pairs else {})


def _systems(methods: Sequence[str], slow: Sequence[str] = ()) -> Changes:
    sampled = {name: {"method": name, "test_rows": _TEACHERS_ROWS} for name in slow if name not in methods}
    return {("systems",): {name: {"method": name} for name in methods} | sampled}


def _values(changes: Changes) -> dict[str, Any]:
    return nested((key, value) for key, value in changes.items() if value is not None)


def _raw_links(
    root: Path, files: Sequence[Path], pairs: Sequence[Path], style: Path | None
) -> dict[Path, Path]:
    """Where in `data/raw` each file will be, with those that are there already.

    They are linked and not copied, so rows added to the original or through the link are the same rows.
    """
    homes = {layout.RAW_STYLE: [style] if style else [], _PAIRS: pairs, layout.RAW: files}
    given = [(file, home) for home, listed in homes.items() for file in listed]
    links = {path.relative_to(root): path for path in raw_files(root / layout.RAW)} if given else {}
    for file, home in given:
        if file.is_dir():
            raise RestyleError(f"{file} is a folder: name the files in it")
        if not file.is_file():
            raise RestyleError(f"{file} is not a file" if file.exists() else f"{file} does not exist")
        known = next((name for name, linked in links.items() if file.samefile(linked)), None)
        if known and home not in known.parents:
            raise RestyleError(f"{file} would be read as labelled rows there: move it to {root / home}")
        if not known:
            name = file.name.lstrip(".")
            # The name may be a style's, so a second file with it goes into a folder.
            folder = home / str(len(links) + 1) if home / name in links else home
            links[folder / name] = file
    for table in files_of_style(style)[1:] if style else ():  # `upgrade` links it
        if any(layout.RAW_STYLE not in name.parents and table.samefile(file) for name, file in links.items()):
            raise RestyleError(
                f"{table} holds the style's examples, and would be read as data too: leave it out"
            )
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
                remove(path)
        raise

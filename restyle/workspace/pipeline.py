"""`dvc.yaml`, which is the product's: written from a template, and stamped with what it was written for."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.config.params import Params
from restyle.config.plugins import plugins_in_use
from restyle.errors import RestyleError
from restyle.method import METHODS, method_named
from restyle.nn.config import PretrainConfig
from restyle.workspace.plugins import link_of

_TEMPLATE = Path(__file__).with_name("pipeline.yaml.j2")

_STAMP = re.compile(r"^# restyle pipeline (\w+) for \[(.*)], checksum (\w+)\n", re.MULTILINE)
_EXTRAS = "with_"
_RUNS = "runs_"
_UNSTAMPED = "229229c3ea5c"  # the checksum of release 793c6a4's file


class Extras(NamedTuple):
    """What the stages of some workspaces depend on, and DVC could not look up in `params.yaml`."""

    small_start: bool = False
    examples: bool = False
    inputs: tuple[tuple[str, str], ...] = ()  # a method, and a path that one of its systems is made from
    measured: tuple[str, ...] = ()  # the names that have a stage `measure`
    plugins: tuple[str, ...] = ()  # the links to their code
    plugins_needs: tuple[tuple[str, ...], ...] = ()  # only for the stamp, as the version covers our methods'
    metrics: tuple[str, ...] = ()
    style_file: bool = False
    verdicts: bool = False

    @classmethod
    def of(cls, params: Params, root: Path) -> "Extras":
        inputs = []
        for method in sorted(params.methods):
            members, folders = params.made_from(method)
            inputs += [(method, (layout.WEIGHTS / member).as_posix()) for member in members]
            inputs += [(method, folder) for folder in folders if (root / folder).is_dir()]
        examples = params.has_teacher and (root / layout.EXAMPLES).exists()
        measured = (*params.runs, *params.external) if params.evaluation.measure else ()
        links = tuple(link_of(plugin).as_posix() for plugin in plugins_in_use(params))
        needs = tuple(method_named(method).needs for method in sorted(params.methods - set(METHODS)))
        metrics, has_style = tuple(params.metrics), bool(params.data.style_file)
        small_start, verdicts = params.is_small_start, (root / layout.VERDICTS).exists()
        return cls(small_start, examples, tuple(inputs), measured, links, needs, metrics, has_style, verdicts)

    @property
    def stamp(self) -> set[str]:
        return {_EXTRAS + _checksum(repr(self))} if any(self) else set()


class Runs(NamedTuple):
    """DVC cannot loop over each system's seeds, so a workspace with any has all its runs written out."""

    systems: dict[str, dict[str, str]]
    variants: dict[str, dict[str, str]]

    @classmethod
    def of(cls, params: Params) -> "Runs":
        if not params.has_seeds:
            return cls({}, {})
        systems = {
            run: {"method": params.method_of(name)} for name in params.systems for run in params.runs_of(name)
        }
        variants = {
            run: {"system": params.system_of(run)} for name in params.variants for run in params.runs_of(name)
        }
        return cls(systems, variants)

    @property
    def stamp(self) -> set[str]:
        return {_RUNS + _checksum(json.dumps(self, sort_keys=True))} if self.systems else set()


def pipeline_text(methods: Iterable[str], extras: Extras | None = None, runs: Runs | None = None) -> str:
    """DVC cannot look up what a system's method needs, so those stages are written out for each method."""
    from jinja2 import StrictUndefined, Template

    needs, extras = {method: method_named(method).needs for method in sorted(methods)}, extras or Extras()
    needed = dict.fromkeys(need for listed in needs.values() for need in listed)
    template = Template(_TEMPLATE.read_text(encoding="utf-8"), trim_blocks=True, undefined=StrictUndefined)
    networks = [need for need in needed if need in PretrainConfig.model_fields]
    runs = runs or Runs({}, {})
    facts = {"needs": needs, "needed": needed, "networks": networks, "runs": runs._asdict()}
    facts["metric_keys"] = [f"metric.{name}" for name in extras.metrics]
    body = template.render(files=layout.files_of_need, **facts, **extras._asdict()) + "\n"
    parts = ", ".join([*needs, *extras.stamp, *runs.stamp])
    return f"# restyle pipeline {_version()} for [{parts}], checksum {_checksum(body)}\n{body}"


def renew_pipeline(root: Path, params: Params) -> None:
    """Write it again if it is for another version or other systems. An edited one is saved aside first."""
    old, methods, extras = _read(root / layout.PIPELINE), params.methods, Extras.of(params, root)
    runs = Runs.of(params)
    if _methods_of(old) == methods | extras.stamp | runs.stamp:
        return
    stamp = _STAMP.search(old)
    if old and _checksum(_STAMP.sub("", old)) != (stamp[3] if stamp else _UNSTAMPED):
        names = (root / f"{layout.PIPELINE}.edited-{number}" for number in count(1))
        aside = next(path for path in names if not path.exists() or _read(path) == old)
        write_text(aside, old)
        print(
            f"{layout.PIPELINE} has been renewed. You had edited it: yours is now {aside.name}.",
            file=sys.stderr,
        )
    write_text(root / layout.PIPELINE, pipeline_text(methods, extras, runs))


def check_version() -> None:
    """For a stage under plain `dvc`, which has read the file already and so cannot use a renewed one."""
    if _methods_of(_read(layout.PIPELINE)) is None:
        raise _out_of_date("is from another version of restyle")


def check_stages(params: Params) -> None:
    """Likewise."""
    stamped = _methods_of(_read(layout.PIPELINE)) or set()
    if not params.methods <= stamped:
        raise _out_of_date("lacks the stages of a new method")
    stamped -= params.methods  # a plugin's name may start as the other parts do
    if {part for part in stamped if part.startswith(_EXTRAS)} != Extras.of(params, Path()).stamp:
        raise _out_of_date(
            f"was written before a change to {layout.EXAMPLES}, data.small_start, a cascade or a checkpoint"
            + ", or to data.style_file" * params.is_small_start
            + ", or to the plugins in use" * bool(plugins_in_use(params))
            + ", or to what is measured" * params.evaluation.measure
            + ", or before the first verdicts" * layout.VERDICTS.exists()
        )
    if {part for part in stamped if part.startswith(_RUNS)} != Runs.of(params).stamp:
        raise _out_of_date("was written for other seeds, systems or variants")


def _out_of_date(cause: str) -> RestyleError:
    return RestyleError(f"{layout.PIPELINE} {cause}: run `restyle run`, or `restyle doctor` to only renew it")


def _methods_of(text: str) -> set[str] | None:
    """None unless the text is of this version."""
    stamp = _STAMP.search(text)
    return set(re.findall(r"\w+", stamp[2])) if stamp and stamp[1] == _version() else None


def _version() -> str:
    needs = {method: method_named(method).needs for method in METHODS}
    return _checksum(_TEMPLATE.read_text(encoding="utf-8") + repr(needs))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:12]


def _read(path: Path) -> str:
    return path.read_text("utf-8", "surrogateescape") if path.exists() else ""

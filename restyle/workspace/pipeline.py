"""`dvc.yaml`, which is the product's: written from a template, and stamped with what it was written for."""

import hashlib
import re
import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from restyle.errors import RestyleError
from restyle.methods import METHODS, config_class
from restyle.models.common.config import PretrainConfig
from restyle.storage.disk import write_text
from restyle.workspace import layout

_TEMPLATE = Path(__file__).with_name("pipeline.yaml.j2")

_STAMP = re.compile(r"^# restyle pipeline (\w+) for \[(.*)], checksum (\w+)\n", re.MULTILINE)
_UNSTAMPED = "229229c3ea5c"  # the checksum of release 793c6a4's file


def pipeline_text(methods: Iterable[str]) -> str:
    """DVC cannot look up what a system's method needs, so those stages are written out for each method."""
    from jinja2 import StrictUndefined, Template

    needs = {method: config_class(method) for method in sorted(methods)}
    needed = dict.fromkeys(need for config in needs.values() for need in config.needs)
    template = Template(_TEMPLATE.read_text(encoding="utf-8"), trim_blocks=True, undefined=StrictUndefined)
    networks = [need for need in needed if need in PretrainConfig.model_fields]
    body = template.render(needs=needs, needed=needed, networks=networks, files=layout.files_of_need) + "\n"
    return f"# restyle pipeline {_version()} for [{', '.join(needs)}], checksum {_checksum(body)}\n{body}"


def renew_pipeline(root: Path, methods: set[str]) -> None:
    """Write it again if it is for another version or other methods. An edited one is saved aside first."""
    old = _read(root)
    if _methods_of(old) == methods:
        return
    stamp = _STAMP.search(old)
    if old and _checksum(_STAMP.sub("", old)) != (stamp[3] if stamp else _UNSTAMPED):
        names = (root / f"{layout.PIPELINE}.edited-{number}" for number in count(1))
        aside = next(path for path in names if not path.exists() or _read(root, path.name) == old)
        write_text(aside, old)
        print(
            f"{layout.PIPELINE} has been renewed. You had edited it: yours is now {aside.name}.",
            file=sys.stderr,
        )
    write_text(root / layout.PIPELINE, pipeline_text(methods))


def check_pipeline(methods: Iterable[str] = ()) -> None:
    """For a stage under plain `dvc`, which has read the file already and so cannot use a renewed one."""
    known = _methods_of(_read(Path()))
    if known is None or not known.issuperset(methods):
        cause = "is from another version of restyle" if known is None else "lacks the stages of a new method"
        raise RestyleError(
            f"{layout.PIPELINE} {cause}: run `restyle run`, or `restyle doctor` to only renew it"
        )


def _methods_of(text: str) -> set[str] | None:
    """None unless the text is of this version."""
    stamp = _STAMP.search(text)
    return set(re.findall(r"\w+", stamp[2])) if stamp and stamp[1] == _version() else None


def _version() -> str:
    needs = {method: (config_class(method).needs, config_class(method).code) for method in METHODS}
    return _checksum(_TEMPLATE.read_text(encoding="utf-8") + repr(needs))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:12]


def _read(root: Path, name: Path | str = layout.PIPELINE) -> str:
    return (root / name).read_text("utf-8", "surrogateescape") if (root / name).exists() else ""

"""Making a workspace, and keeping it ready to run."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import yaml

from restyle import layout
from restyle.errors import RestyleError
from restyle.files import atomic

if TYPE_CHECKING:
    from restyle.corpora.preparing import Summary

PACKAGE = Path(__file__).resolve().parent
CODE = layout.STATE / "code"  # a link to the installed package, so that dvc.lock holds no absolute path
DEFAULT_SYSTEMS = ("graft", "pto", "tsst")

_GITIGNORE = """\
/.restyle/
/data/*
!/data/raw/
!/data/external/
/reports/
/releases/
/dvc_plots/
"""
_DVCIGNORE = """\
# None of these is an input: compiled code, files still being written, and what editors leave behind.
__pycache__
.partial-*
.DS_Store
.~lock.*
~$*
"""
_DVC_CONFIG = """\
[core]
    analytics = false
    check_update = false
"""


def create_workspace(
    root: Path,
    *,
    benchmark: str | None = None,
    files: Sequence[Path] = (),
    text: str | None = None,
    label: str | None = None,
    reference: str | None = None,
    preset: str | None = None,
) -> "Summary":
    """Check the data, then make a workspace for it in `root`. A failure leaves nothing behind."""
    from restyle.corpora.benchmarks import load_benchmark
    from restyle.corpora.labelled import load_files
    from restyle.corpora.preparing import corpus_tables, summarise
    from restyle.corpora.settings import DataConfig

    for name in (layout.PARAMS, "dvc.yaml"):
        if (root / name).exists():
            raise RestyleError(
                f"{root} already has a {name}, which is not overwritten: choose another folder"
            )
    data = DataConfig.model_construct(benchmark=benchmark, text=text, label=label, reference=reference)
    params = _params_text(data.model_dump(), preset or ("quick" if benchmark == "sample" else "standard"))
    links = _raw_links(root, files)
    in_order = [links[name] for name in sorted(links)]  # as the stage will read them
    dataset = load_benchmark(benchmark) if benchmark else load_files(in_order, data)
    summary = summarise(benchmark, dataset, corpus_tables(dataset, None, 0))

    made: list[Path | str] = [
        layout.PARAMS,
        "dvc.yaml",
        ".gitignore",
        ".dvcignore",
        ".dvc",
        ".git",
        CODE,
        *links,
    ]
    with _undone_on_failure([root / layout.RAW / ".gitkeep", *(root / name for name in made)]):
        (root / layout.RAW).mkdir(parents=True, exist_ok=True)
        (root / layout.RAW / ".gitkeep").touch()
        for name, file in links.items():
            if not (root / name).exists():
                (root / name).parent.mkdir(exist_ok=True)
                (root / name).symlink_to(os.path.abspath(file))  # noqa: PTH100 (the user's own links stay)
        shutil.copyfile(_template("dvc.yaml"), root / "dvc.yaml")
        (root / layout.PARAMS).write_text(params, encoding="utf-8")
        prepare(root)
    return summary


def prepare(root: Path) -> None:
    """Restore what a workspace does not carry when it is cloned or moved. Quick when all is in place."""
    if not (root / layout.PARAMS).is_file():
        raise RestyleError(f"no {layout.PARAMS} in {root.resolve()}: make a workspace with `restyle init`")
    if (root / CODE).resolve() != PACKAGE:
        (root / layout.STATE).mkdir(exist_ok=True)
        draft = root / layout.STATE / f".partial-{os.getpid()}"
        draft.unlink(missing_ok=True)
        draft.symlink_to(PACKAGE)
        draft.replace(root / CODE)
    (root / layout.RAW).mkdir(parents=True, exist_ok=True)
    for path in (root / layout.RAW).rglob("*"):
        if not path.exists():
            raise RestyleError(
                f"{path} links to {path.readlink()}, which is gone: restore it, or delete the link"
            )
    _initialise_repository(root)


def _template(name: str) -> Path:
    """A wheel has the file inside the package; a checkout has it beside."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


def _params_text(data: dict[str, Any], preset: str) -> str:
    from restyle.corpora.benchmarks import published_files
    from restyle.corpora.editing import set_value
    from restyle.corpora.settings import Benchmark

    text = _template("params.yaml").read_text(encoding="utf-8")
    template, benchmark = yaml.safe_load(text), data["benchmark"]
    if benchmark not in (None, *get_args(Benchmark)):
        raise RestyleError(f"no benchmark {benchmark!r}: choose one of {', '.join(get_args(Benchmark))}")
    if preset not in template["presets"]:
        raise RestyleError(f"no preset {preset!r}: choose one of {', '.join(template['presets'])}")
    external = {"copy": {"kind": "copy"}}
    if benchmark == "paradetox":
        external["deletion"] = {"kind": "deletion"}
    external |= {name: {"kind": "published"} for name in published_files(benchmark)}
    changes: dict[str, Any] = {"code": str(CODE), "preset": preset, "external": external}
    if benchmark != "sample":  # the sample shows every system
        changes["systems"] = {name: {"method": name} for name in DEFAULT_SYSTEMS}
    for key, value in changes.items():
        text = set_value(text, [key], value)
    for key, value in (data | {"train_limit": None}).items():
        text = set_value(text, ["data", key], value)
    return text


def _raw_links(root: Path, files: Sequence[Path]) -> dict[Path, Path]:
    """Where in `data/raw` each file will be, with those that are there already.

    They are linked and not copied, so rows added to the original or through the link are the same rows.
    """
    from restyle.corpora.labelled import raw_files

    links = {path.relative_to(root): path for path in raw_files(root / layout.RAW)} if files else {}
    for file in files:
        if not file.is_file():
            problem = "is a folder: name the files in it" if file.is_dir() else "does not exist"
            raise RestyleError(
                f"{file} {problem}" if file.is_dir() or not file.exists() else f"{file} is not a file"
            )
        if not any(map(file.samefile, links.values())):
            name = file.name.lstrip(".")
            # The name may be a style's, so a second file with it goes into a folder.
            folder = layout.RAW / str(len(links) + 1) if layout.RAW / name in links else layout.RAW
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


def _initialise_repository(root: Path) -> None:
    if shutil.which("git") is None:
        raise RestyleError("git is not installed, and DVC needs it")
    # Inside a user's repository the workspace is a part of it, unless that repository ignores the folder.
    inside = _run(root, "git", "rev-parse", "--git-dir", check=False) and not _run(
        root, "git", "check-ignore", "--quiet", "dvc.yaml", check=False
    )
    if not inside:
        _run(root, "git", "init", "--quiet")
    if not (root / ".dvc").is_dir():
        _append(root / ".gitignore", _GITIGNORE)
        _append(root / ".dvcignore", _DVCIGNORE)
        _run(
            root,
            sys.executable,
            "-m",
            "dvc",
            "init",
            "--quiet",
            *([] if (root / ".git").exists() else ["--subdir"]),
        )
        (root / ".dvc" / "config").write_text(_DVC_CONFIG, encoding="utf-8")
        if not inside:
            _first_commit(root)


def _first_commit(root: Path) -> None:
    """`dvc exp` needs a commit. It holds our own files only, and works without a git identity."""
    _run(root, "git", "add", "--", ".dvc", ".dvcignore", ".gitignore", "dvc.yaml", str(layout.PARAMS))
    identity = ("-c", "user.name=restyle", "-c", "user.email=restyle@localhost")
    _run(
        root,
        "git",
        *identity,
        "commit",
        "--quiet",
        "--no-gpg-sign",
        "-m",
        "Create the workspace",
        check=False,
    )


def _append(path: Path, text: str) -> None:
    old = path.read_bytes() if path.exists() else b""
    if text.encode() not in old:
        with atomic(path) as draft:
            draft.write_bytes(old + b"\n" * bool(old) + text.encode())


def _run(root: Path, *command: str, check: bool = True) -> bool:
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if check and result.returncode:
        raise RestyleError(f"cannot set up git and DVC in {root}: {' '.join(result.stderr.split())}")
    return result.returncode == 0

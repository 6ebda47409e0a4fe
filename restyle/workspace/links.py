"""A workspace's links to the installed code and to the user's files, wherever it has been put."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, read_json, remove, write_link, write_text
from restyle.errors import RestyleError
from restyle.styles.file import files_of_style

_HERE = layout.STATE / "here"


def restore_links(root: Path, style: Path | None) -> None:
    """Quick, and writes nothing, when all is in place. `root` is absolute, with no link in it."""
    write_link(root / layout.CODE, layout.PACKAGE)
    (root / layout.RAW).mkdir(parents=True, exist_ok=True)
    home = Path(os.environ.get("DVC_ROOT", root)).resolve()
    if root.is_relative_to(home / ".dvc"):
        _borrow_data(root, home)
    else:
        _keep_data_in_reach(root)
        if style and _follow_examples(root, root / style):
            _keep_data_in_reach(root)
    _keep_copies_out_of_git(root)
    if missing_data(root):
        remove(root / layout.RAW_LINK)
    else:
        write_link(root / layout.RAW_LINK, Path("..", layout.RAW))
    _mark_place(root)


def missing_data(root: Path) -> str | None:
    """What is wrong with the first link in `data/raw` that leads nowhere."""
    for name in _data_links(root):
        if not (root / name).exists():
            return f"{name} links to {_target_of(root / name)}, which is gone: restore it, or delete the link"
    return None


def link_to(link: Path, file: Path) -> None:
    """Relative, so that a copy of a folder with both in it reads its own file."""
    write_link(link, os.path.relpath(file, link.parent.resolve()))


def _mark_place(root: Path) -> None:
    """Write the output of the stage `setup`, by a way that leads out past the data and back in.

    Once the workspace is somewhere else, DVC no longer finds that output, and so runs the stage again.
    """
    state, files = root / layout.STATE, [_target_of(root / name) for name in _data_links(root)]
    outside = Path(os.path.commonpath([root, *files])).parent
    write_link(root / _HERE, Path(os.path.relpath(outside, state), state.relative_to(outside)))
    if not (root / _HERE / "ready").exists():
        (root / _HERE / "ready").write_text("ready\n")  # DVC warns of an empty file


def _keep_data_in_reach(root: Path) -> None:
    """A workspace that has left its files behind finds them where they were."""
    try:
        before = read_json(root / layout.ORIGINS)
    except (FileNotFoundError, ValueError):
        before = {}
    origins = {}
    for name in _data_links(root):
        link, file = root / name, _target_of(root / name)
        earlier = Path(before.get(str(name), file))
        if link.exists() and earlier != file:
            print(f"{name} now leads to {file}, and no longer to {earlier}.", file=sys.stderr)
        elif not link.exists():
            if not earlier.is_file():
                origins[str(name)] = str(earlier)
                continue
            print(f"{name} now links to {earlier}, since there is no {file}.", file=sys.stderr)
            file = earlier
        link_to(link, file)
        origins[str(name)] = str(file)
    if origins != before:
        write_text(root / layout.ORIGINS, json.dumps(origins, indent=2) + "\n")


def _follow_examples(root: Path, style: Path) -> bool:
    """Link the table that the style file names today, and no other. True if that changed a link."""
    try:
        tables = files_of_style(style)[1:]
    except (RestyleError, OSError):  # which `preprocess` reports
        return False

    def links() -> dict[Path, Path]:
        names = (name for name in _data_links(root) if layout.RAW_STYLE in name.parents)
        return {root / name: (root / name).readlink() for name in names}

    # Each lies as it does beside the file, so that copies can take the links' places.
    wanted, before = {}, links()
    for table in tables:
        parts = table.resolve().relative_to(style.resolve().parent).parts
        wanted[style.parent.joinpath(*(part.lstrip(".") for part in parts))] = table
    for link in before.keys() - {style, *tables, *wanted}:
        remove(link)
    for link, table in wanted.items():
        if not link.exists() or (link.is_symlink() and not link.samefile(table)):
            link_to(link, table)
    return links() != before


def _keep_copies_out_of_git(root: Path) -> None:
    """A link may be committed, but a file that is put there holds the user's sentences."""
    links = (name.relative_to(layout.RAW).as_posix() for name in _data_links(root))
    lines = ["# Written by restyle: git takes the links here, and no data.", "*", "!*/", "!/.gitignore"]
    text = "\n".join([*lines, *("!/" + re.sub(r"([][\\*? ])", r"\\\1", link) for link in links), ""])
    path = root / layout.RAW / ".gitignore"
    if not path.exists() or path.read_bytes() != os.fsencode(text):
        write_text(path, text)


def _borrow_data(root: Path, home: Path) -> None:
    """`dvc exp run --temp` and `--queue` work in a checkout under `home`, which has only what git tracks."""
    for file in (*(home / layout.RAW).rglob("*"), *(home / layout.ADDED).glob("*")):
        here = root / file.relative_to(home)
        # Never a link to `file` itself: `dvc exp apply` brings back what is here, to take its place.
        if file.is_symlink():
            write_link(here, _target_of(file))
        elif file.is_file() and not here.exists():
            with atomic(here) as draft:
                shutil.copyfile(file, draft)


def _data_links(root: Path) -> Iterator[Path]:
    """Hidden ones are editors' locks and the like."""
    paths = (
        path.relative_to(root) for path in sorted((root / layout.RAW).rglob("[!.]*")) if path.is_symlink()
    )
    return (path for path in paths if not (root / path).is_dir())


def _target_of(link: Path) -> Path:
    """One step only: the user's own links stay in the chain."""
    parts = (link.parent.resolve() / link.readlink()).parts
    climb = max((place + 1 for place, part in enumerate(parts) if part == ".."), default=1)
    return Path(*parts[:climb]).resolve().joinpath(*parts[climb:])

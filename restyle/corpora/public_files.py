"""Reading a benchmark's files."""

from pathlib import Path

from restyle.artifacts.disk import sha256
from restyle.corpora.dataset import Origin
from restyle.corpora.downloads import fetch, is_local, pins
from restyle.errors import RestyleError


def noted(name: str, origin: Origin) -> Path:
    """Fetch a file, and note its hash and whether it is the published one."""
    path = fetch(name)
    origin.files[name] = sha256(path)
    if name in pins() and not pins()[name].matches(path):
        origin.warnings.append(f"{name} is not the official file (its checksum differs)")
        if ".train." in name:
            origin.official_training_files = False
    return path


def lines_of(path: Path) -> list[str]:
    # One of Yelp's references has a stray pair of bytes in another encoding.
    with path.open(encoding="utf-8", errors="replace", newline="\n") as file:
        return [line.strip() for line in file]


def columns_of(table: str, names: list[str], origin: Origin) -> list[list[str]]:
    """Lists of lines that match: the published files `TABLE.NAME`, or a local `TABLE.tsv` that joins them."""
    if not is_local(f"{table}.tsv"):
        return [lines_of(noted(f"{table}.{name}", origin)) for name in names]
    path = noted(f"{table}.tsv", origin)
    header, *rows = (line.split("\t") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n"))
    if not set(names) <= set(header) or any(len(row) != len(header) for row in rows):
        raise RestyleError(f"{path} must have the columns {', '.join(names)}, with tabs between them")
    return [[row[header.index(name)].strip() for row in rows] for name in names]

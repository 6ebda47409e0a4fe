"""Reading a style file."""

from pathlib import Path

import yaml

from restyle.styles.guide import Example, StyleGuide


def is_style_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not path.is_dir()


def read_style(path: Path) -> StyleGuide:
    fields = yaml.safe_load(path.read_text(encoding="utf-8"))
    return StyleGuide(**fields | {"examples": [Example(**pair) for pair in fields.get("examples", ())]})


def files_of_style(path: Path) -> list[Path]:
    """The file, and the table of its examples if it names one."""
    return [path]

"""The style file as the stages hand it on, since only `preprocess` reads the user's files."""

from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json
from restyle.config.params import Params
from restyle.styles.guide import StyleGuide


def write_guide(path: Path, guide: StyleGuide | None) -> None:
    write_json(path, guide and guide.model_dump(mode="json"))


def read_guide(params: Params, path: Path = layout.STYLE) -> StyleGuide | None:
    return StyleGuide.model_validate(read_json(path)) if params.data.style_file else None

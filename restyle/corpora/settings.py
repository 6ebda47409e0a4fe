"""The settings under `data` and `external` in `params.yaml`."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, NonNegativeInt, field_validator, model_validator

from restyle.artifacts import layout
from restyle.errors import RestyleError
from restyle.files.reading import codec_named
from restyle.settings import Settings
from restyle.text.languages import ENGLISH, language_names
from restyle.text.styles import ORIGINAL

Benchmark = Literal[
    "sample",
    "yelp",
    "amazon",
    "amazon-cross",
    "gyafc",
    "gyafc-music",
    "formality",
    "formality-rocs",
    "paradetox",
    "paradetox-pairs",
    "shakespeare",
    "cocoa",
    "ru-detox",
    "zh-waimai",
]
OF_SENTIMENT = ("sample", "yelp", "amazon", "amazon-cross", "zh-waimai")
WITH_PAIRS = ("paradetox-pairs", "shakespeare", "cocoa", "ru-detox")
NOT_IN_ENGLISH = {"cocoa": "de", "ru-detox": "ru", "zh-waimai": "zh"}


def _known_encoding(name: str) -> str:
    try:
        return codec_named(name)
    except RestyleError as error:
        raise ValueError("must be an encoding, such as utf-8, utf-16, windows-1252 or gbk") from error


def name_in_raw(path: Path) -> str:
    return (path.relative_to(layout.RAW) if path.is_relative_to(layout.RAW) else path).as_posix()


Names = Annotated[list[str], Field(min_length=1)]


class SmallStart(Settings):
    """Settled by `init`, so that new rows change no old one's style."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    styles: Names  # any other label counts as none
    unlabelled: Annotated[str, Field(min_length=1)] = ORIGINAL  # the style of texts with no label


class DataConfig(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a column may be called 2024

    benchmark: Benchmark | None = None  # without one, every file in data/raw is read
    # A list is for tables that call one column differently.
    text: str | Names | None = None
    label: str | Names | None = None
    reference: str | Names | None = None
    styles: Names | None = None  # how they are spelt, whatever the labels' letter case
    label_as: dict[str, str | None] | None = None  # merges labels; an empty name drops the rows
    encoding: str | dict[str, str] | None = None  # of every file, or of each by its name
    language: str | None = None  # of your files; without one, a corpus is only English or not
    pairs: str | None = None  # a folder in data/raw whose tables hold pairs
    pair_columns: Names | None = None
    style_file: str | None = None  # its name in data/raw/style
    small_start: SmallStart | None = None
    train_limit: Annotated[int, Field(ge=100)] | None = None  # of the sentences that systems learn from
    vocabulary_limit: Annotated[int, Field(ge=100)] | None = None
    length_limit: Annotated[int, Field(ge=1)] | None = None
    to: Names | None = None

    @field_validator("to", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return [value] if isinstance(value, str | int) else value

    @field_validator("encoding")
    @classmethod
    def _known(cls, value: str | dict[str, str] | None) -> str | dict[str, str] | None:
        if isinstance(value, dict):
            return {name: _known_encoding(encoding) for name, encoding in value.items()}
        return value if value is None else _known_encoding(value)

    @field_validator("language", mode="before")
    @classmethod
    def _coded(cls, value: object) -> object:
        if value not in (None, ENGLISH.code) and not (isinstance(value, str) and value in language_names()):
            raise ValueError("must be a language's code, such as en, de or zh")
        return value

    @property
    def language_code(self) -> str | None:
        return NOT_IN_ENGLISH.get(self.benchmark, ENGLISH.code) if self.benchmark else self.language

    @property
    def style_names(self) -> list[str]:
        return self.small_start.styles if self.small_start else self.styles or []

    @property
    def style_path(self) -> Path | None:
        return layout.RAW_STYLE / self.style_file if self.style_file else None

    def encoding_for(self, path: Path) -> str | None:
        return self.encoding.get(name_in_raw(path)) if isinstance(self.encoding, dict) else self.encoding

    @model_validator(mode="after")
    def _small_start_of_users_data(self) -> Self:
        if self.small_start and (self.benchmark or self.train_limit or self.length_limit):
            raise ValueError("small_start cannot go with benchmark, train_limit or length_limit")
        if self.style_file and not self.small_start:
            raise ValueError("style_file needs small_start: `restyle init --style FILE` sets both")
        return self


class External(Settings):
    """Outputs that no system of the workspace made."""

    kind: Literal["copy", "deletion", "published", "added"]
    # Of an added table. DVC watches this entry, so adding other outputs under the same name reruns the stage.
    checksum: str | None = None
    model: str | None = None  # the checksum of the model that wrote an added table, if `evaluate` had it
    seen: NonNegativeInt | None = None  # how many test cases that model had learnt from, if it tells

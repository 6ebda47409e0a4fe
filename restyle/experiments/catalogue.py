"""The experiments in `catalogue.yaml`, and the workspaces that they run in."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from restyle.config.params import Params, checked
from restyle.config.presets import merged
from restyle.config.yaml_reading import parse_yaml
from restyle.errors import RestyleError
from restyle.metrics.settings import Name
from restyle.settings import Settings

PATH = Path(__file__).with_name("catalogue.yaml")
HUMAN = "human"

Measure = Literal["accuracy", "self_bleu", "ref_bleu", "ppl_paper", "gm", "topic_fit"]
# Text, so that a figure keeps the digits that the paper printed.
Figures = Annotated[
    list[Annotated[str, Field(pattern=r"^(\d+(\.\d+)?|N/A|-)$")]],
    BeforeValidator(lambda text: str(text).split()),
]


class Row(Settings):
    title: str
    system: str | None = None  # or a variant, an entry of `external`, or `human`; None if we have no outputs
    paper: Figures = Field(default=[])
    at: float | None = None  # its place on the figure's axis


class Part(Settings):
    """The rows of one corpus."""

    corpus: str
    title: str
    full: str | None = None  # the system that the others are compared with
    rows: list[Row]


class Lines(Settings):
    """Training curves that are an experiment's figure: those whose name starts with `prefix`."""

    phase: str
    prefix: str
    title: str


class Experiment(Settings):
    title: str
    place: str  # in the paper
    note: str
    measures: dict[Measure, str]  # with the paper's headings
    parts: list[Part]
    axis: str | None = None  # the setting that the figure plots the measures against
    lines: Lines | None = None

    @model_validator(mode="after")
    def _rows_fit(self) -> Self:
        for row in (row for part in self.parts for row in part.rows):
            if row.paper and len(row.paper) != len(self.measures):
                raise ValueError(f"{row.title} needs one figure or a dash for each measure")
            if (row.at is None) != (self.axis is None):
                raise ValueError(f"{row.title} needs `at` if there is an axis, and only then")
        return self

    def reported(self, row: Row) -> dict[str, str]:
        """The paper's figures by measure."""
        return {key: text for key, text in zip(self.measures, row.paper, strict=False) if text != "-"}


class Catalogue(Settings):
    shared: dict[str, Any]
    corpora: dict[Name, dict[str, Any]]
    experiments: dict[Name, Experiment]

    def named(self, name: str) -> Experiment:
        if name not in self.experiments:
            raise RestyleError(f"no experiment {name!r}: choose one of {', '.join(self.experiments)}")
        return self.experiments[name]

    def values_of(self, corpus: str) -> dict[str, Any]:
        """What its workspace's `params.yaml` holds."""
        return merged(self.shared, self.corpora[corpus])

    def params_of(self, corpus: str) -> Params:
        return checked(self.values_of(corpus))


def load_catalogue() -> Catalogue:
    return Catalogue.model_validate(parse_yaml(PATH.read_bytes()))


def is_ours(params: Params, name: str) -> bool:
    """Whether the workspace trains this system or run."""
    return name != HUMAN and name not in params.external


def runs_of(params: Params, row: Row) -> list[str]:
    if row.system is None:
        return []
    return list(params.runs_of(row.system)) if is_ours(params, row.system) else [row.system]

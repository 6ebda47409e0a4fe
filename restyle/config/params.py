"""`params.yaml`, validated. Each section's class lives beside the code that it configures."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    Strict,
    ValidationError,
    field_validator,
)

from restyle.artifacts import layout
from restyle.config.presets import FAITHFUL, PRESETS, SHARED_SECTIONS, STANDARD, merged, resolve, section
from restyle.config.release import ReleaseConfig
from restyle.config.yaml_reading import parse_yaml
from restyle.corpora.settings import OF_SENTIMENT, DataConfig, External
from restyle.distillation.settings import Asking, PairsConfig, TeacherConfig
from restyle.errors import RestyleError
from restyle.method import METHODS, is_method, method_named
from restyle.metrics.custom import metric_named
from restyle.metrics.settings import EvaluationConfig, JudgesConfig, Keeps, ReportConfig
from restyle.nn.config import PretrainConfig
from restyle.quality.settings import CheckerConfig, Checking
from restyle.runtime.plugins import plugin_named, plugin_names
from restyle.settings import MethodConfig, Settings

S = TypeVar("S", bound=BaseModel)

FORMAT = 2

# Names become file names, stage names and parts of DVC's dotted parameter paths.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_SEED = "-seed"  # between a name and a further seed


class System(BaseModel):
    """A model to train. Other keys override the preset's settings for its method."""

    model_config = ConfigDict(extra="allow", frozen=True)
    method: str
    seeds: list[Annotated[NonNegativeInt, Strict()]] | None = None
    test_rows: PositiveInt | None = None  # it is scored on only so many, since it is slow

    @field_validator("seeds")
    @classmethod
    def _some_and_distinct(cls, seeds: list[int] | None) -> list[int] | None:
        if seeds == []:
            raise ValueError("list at least one seed, or leave the setting out")
        if seeds and len(set(seeds)) < len(seeds):
            raise ValueError("a seed may be listed only once")
        return seeds


class Variant(BaseModel):
    """A system's weights, decoded another way. Other keys override its method's `decoding`."""

    model_config = ConfigDict(extra="allow", frozen=True)
    system: str


class _Presets(Settings):
    presets: dict[str, dict[str, dict[str, Any]]]


class Params(Settings):
    """The resolved settings. `presets` holds only the one in use."""

    format: Literal[2]
    seed: NonNegativeInt = 1
    threads: PositiveInt = 1  # for each stage; results repeat exactly for the same seed and thread count
    device: str = "auto"  # CUDA if there is a usable GPU; or cpu, cuda, cuda:N or mps
    preset: str = STANDARD
    data: DataConfig = DataConfig()
    systems: dict[str, System]
    variants: dict[str, Variant] = Field(default={})
    external: dict[str, External] = Field(default={})
    checking: Checking = Checking()
    teacher: TeacherConfig = TeacherConfig()
    pairs: PairsConfig = PairsConfig()
    evaluation: EvaluationConfig = EvaluationConfig()
    metrics: dict[str, dict[str, Any]] = Field(default={})  # plugins' metrics, each with its settings
    report: ReportConfig = ReportConfig()
    release: ReleaseConfig = ReleaseConfig()
    decoding: dict[str, dict[str, Any]]
    presets: dict[str, dict[str, dict[str, Any]]]

    @property
    def pretrain(self) -> PretrainConfig:
        return self._from_preset("pretrain", PretrainConfig)

    @property
    def judges(self) -> JudgesConfig:
        return self._from_preset("judges", JudgesConfig)

    @property
    def methods(self) -> set[str]:
        return set(map(self.method_of, self.systems))

    @property
    def is_small_start(self) -> bool:
        return self.data.small_start is not None

    @property
    def has_teacher(self) -> bool:
        needs = {need for method in self.methods for need in method_named(method).needs}
        return self.is_small_start or not needs.isdisjoint({"pairs", "prompts"})

    def made_from(self, method: str) -> tuple[list[str], list[str]]:
        """The members of a method's systems, and the folders that they name."""
        configs = [self.training_of(name) for name in self.systems if self.method_of(name) == method]
        members = {member for config in configs for member in config.members}
        folders = {folder for config in configs for folder in config.folders if folder}
        return sorted(members), sorted(folders)

    @property
    def checker(self) -> CheckerConfig:
        return self._from_preset("checker", CheckerConfig)

    @property
    def asking(self) -> Asking:
        return self._from_preset("teacher", Asking)

    @property
    def reranking_passes(self) -> int:
        """A local teacher takes so many times as long over a style file's candidates as over one prompt."""
        return 1 if self.teacher.endpoint else 4

    @property
    def teacher_passes(self) -> int:
        """Over a text that has no pair."""
        return self.reranking_passes if self.data.style_file else 1

    @property
    def keeps(self) -> Keeps:
        return self.evaluation.keeps or ("topic" if self.data.benchmark in OF_SENTIMENT else "meaning")

    @property
    def has_seeds(self) -> bool:
        return any(system.seeds for system in self.systems.values())

    @property
    def runs(self) -> list[str]:
        """Every name that has a model folder."""
        return [run for name in (*self.systems, *self.variants) for run in self.runs_of(name)]

    def runs_of(self, name: str) -> dict[str, int]:
        """A system's or variant's name under each of its seeds. The first seed keeps the name itself."""
        first, *further = self.systems[self._system_entry(name)].seeds or [self.seed]
        return {name: first} | {f"{name}{_SEED}{seed}": seed for seed in further}

    def owner_of(self, run: str) -> str:
        """The system or variant that has this run. Any other name comes back as it is."""
        owner, listed = run.rpartition(_SEED)[0], self.systems.keys() | self.variants.keys()
        return owner if run not in listed and owner in listed and run in self.runs_of(owner) else run

    def seed_of(self, run: str) -> int:
        return self.runs_of(self.owner_of(run))[run]

    def test_rows_of(self, name: str) -> int | None:
        """None if it is scored on all of them."""
        return (
            None if name in self.external else self.systems[self._system_entry(self.owner_of(name))].test_rows
        )

    def system_of(self, name: str) -> str:
        """The system, or the run of one, whose weights a system, variant or run uses."""
        owner = self.owner_of(name)
        return self._system_entry(owner) + name.removeprefix(owner)

    def method_of(self, name: str) -> str:
        system = self._system_entry(self.owner_of(name))
        return _choose_method(self.systems[system].method, f"systems.{system}.method")

    def method_config(self, method: str) -> MethodConfig:
        """Before a system's overrides."""
        return self._from_preset(method, method_named(method).config)

    def method_decoding(self, method: str) -> Settings:
        return _validate(method_named(method).decoding, self.decoding.get(method, {}), f"decoding.{method}")

    def metric_config(self, name: str) -> Settings:
        if name not in (installed := plugin_names("metric")):
            known = f"; the installed metrics are {', '.join(installed)}" if installed else ""
            raise _wrong(f"metrics.{name}", f"no installed package has this metric{known}")
        return _validate(metric_named(name).config, self.metrics.get(name, {}), f"metrics.{name}")

    def training_of(self, system: str) -> MethodConfig:
        method, system = self.method_of(system), self.owner_of(system)
        if self.preset == FAITHFUL and method not in self.presets[FAITHFUL]:
            raise _wrong(f"systems.{system}", f"the faithful preset has no settings for {method}")
        return _override(self.method_config(method), self.systems[system], f"systems.{system}")

    def decoding_of(self, name: str) -> Settings:
        base, name = self.method_decoding(self.method_of(name)), self.owner_of(name)
        return _override(base, self.variants[name], f"variants.{name}") if name in self.variants else base

    def _system_entry(self, name: str) -> str:
        if name in self.variants:
            return _choose(self.variants[name].system, self.systems, f"variants.{name}.system")
        return _choose(name, self.systems, "the system")

    def _from_preset(self, name: str, kind: type[S]) -> S:
        return _validate(kind, self.presets[self.preset].get(name, {}), f"presets.{self.preset}.{name}")


def load_resolved() -> Params:
    """As the stage `config` wrote them, and so as DVC records them, whatever `params.yaml` says by now."""
    values = parse_yaml(layout.RESOLVED.read_bytes())
    return Params.model_validate({name: values[name] for name in Params.model_fields if name in values})


def load_params(path: Path = layout.PARAMS) -> Params:
    return checked(read_params(path))


def read_params(path: Path = layout.PARAMS) -> Any:
    """The file's values in today's format, unchecked."""
    if not path.is_file():
        raise RestyleError(f"no {path.name} in {path.resolve().parent}: make a workspace with `restyle init`")
    try:
        raw = parse_yaml(path.read_bytes())
    except (yaml.YAMLError, ValueError) as error:
        raise RestyleError(f"{path.name} is not valid YAML: {' '.join(str(error).split())}") from error
    if isinstance(raw, dict) and isinstance(raw.get("format"), int) and raw["format"] > FORMAT:
        raise RestyleError(f"{path.name} has format {raw['format']}, which needs a newer restyle")
    if isinstance(raw, dict) and raw.get("format") == 1:
        from restyle.config.migration import migrated

        return migrated(raw)
    return raw


def checked(user: Any) -> Params:
    """Resolve the user's values and check each setting in use, so that a mistake shows before training."""
    if isinstance(user, dict):
        if "preset" in user:
            _choose(str(user["preset"]), dict.fromkeys([*PRESETS, *section(user, "presets")]), "preset")
        _validate(_Presets, {"presets": user.get("presets", {})}, "")
    params = _validate(Params, resolve(user) if isinstance(user, dict) else user, "")
    _check_names([*params.systems, *params.variants, *params.external])
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", params.device):
        raise _wrong("device", f"must be auto, cpu, mps, cuda or cuda:N, not {params.device!r}")
    for method in params.decoding:
        _choose_method(method, "a key of decoding")
    for name in params.presets[params.preset]:
        _choose_method(name, f"a key of presets.{params.preset}", SHARED_SECTIONS)
    for method in sorted(params.methods - set(METHODS)):
        _check_plugin(method)
    for name in params.metrics:
        params.metric_config(name)
    _ = params.pretrain, params.judges, params.checker, params.asking
    for name in params.pairs.systems:
        config = params.training_of(_choose(name, params.systems, "pairs.systems"))
        if "pairs" in config.needs or config.members:
            raise _wrong("pairs.systems", f"{name} learns from these pairs, and so cannot make them")
    for name in params.systems:
        for member in params.training_of(name).members:
            if params.training_of(_choose(member, params.systems, f"systems.{name}.systems")).members:
                raise _wrong(f"systems.{name}.systems", f"{member} is a cascade, and so cannot be in one")
    for name in (*params.systems, *params.variants):
        params.decoding_of(name)
    _check_seeds(params)
    return params


def _check_plugin(method: str) -> None:
    plugin, needs = plugin_named("method", method), method_named(method).needs
    if method in SHARED_SECTIONS:
        raise plugin.fault("has the name of a preset's section. Give it another")
    known = (*PretrainConfig.model_fields, *layout.FILES_OF_NEEDS)
    if any(need not in known for need in needs):
        raise plugin.fault(f"needs {needs!r}, but that must be a tuple of some of {', '.join(known)}")


def _check_seeds(params: Params) -> None:
    taken = {name.lower(): name for name in (*params.systems, *params.variants, *params.external)}
    for name in (*params.systems, *params.variants):
        system = params.system_of(name)
        place = f"systems.{system}.seeds"
        if params.systems[system].seeds and params.training_of(system).members:
            raise _wrong(place, "a cascade trains nothing; it uses the first seed of each of its members")
        for run, seed in params.runs_of(name).items():
            if run != name and (other := taken.get(run.lower())):
                raise _wrong(place, f"seed {seed} of {name} is known as {run}, so {other} needs another name")


def _check_names(names: list[str]) -> None:
    seen = set()
    for name in names:
        if not NAME.fullmatch(name):
            raise _wrong(repr(name), "a name may have only letters, digits, - and _")
        if name.lower() in seen:
            raise _wrong(name, "the name is used twice among systems, variants and external")
        seen.add(name.lower())


def _choose(value: str, choices: Any, where: str) -> str:
    if value not in choices:
        raise _wrong(where, f"must be one of {', '.join(choices)}, not {value!r}")
    return value


def _choose_method(value: str, where: str, others: Sequence[str] = ()) -> str:
    if value in others or is_method(value):
        return value
    choices = ", ".join(dict.fromkeys([*others, *METHODS, *plugin_names("method")]))
    raise _wrong(where, f"must be one of {choices}, not {value!r}. If that is a plugin's method, install it")


def _override(base: S, entry: BaseModel, where: str) -> S:
    return _validate(type(base), merged(base.model_dump(), entry.model_extra or {}), where)


def _validate(kind: type[S], raw: Any, where: str) -> S:
    try:
        return kind.model_validate(raw)
    except ValidationError as error:
        faults = error.errors()
        # A misspelt key may be both unknown and missing; the unknown one is what the user typed.
        fault = next((f for f in faults if f["type"] == "extra_forbidden"), faults[0])
        place = ".".join(filter(None, [where, *map(str, fault["loc"])])) or "the file"
        if fault["type"] == "extra_forbidden":
            known = _keys_at(kind, fault["loc"][:-1])
            close = difflib.get_close_matches(str(fault["loc"][-1]), known, n=1)
            raise _wrong(
                place, "unknown setting" + (f"; did you mean {close[0]}?" if close else "")
            ) from error
        if fault["type"] == "missing":
            raise _wrong(place, "this setting is missing") from error
        is_secret = fault["loc"][-1:] == ("endpoint",)  # it may have been refused for holding a key
        shown = "" if is_secret or isinstance(fault["input"], dict) else f" (got {fault['input']!r})"
        raise _wrong(place, fault["msg"].removeprefix("Value error, ") + shown) from error


def _keys_at(kind: Any, place: Sequence[object]) -> list[str]:
    """The settings that `kind` has at that place."""
    for name in place:
        field = getattr(kind, "model_fields", {}).get(name)
        options = [field.annotation, *get_args(field.annotation)] if field else [kind]
        kind = next((option for option in options if hasattr(option, "model_fields")), None)
    return list(getattr(kind, "model_fields", ()))


def _wrong(place: str, problem: str) -> RestyleError:
    return RestyleError(f"{layout.PARAMS}: {place}: {problem}")

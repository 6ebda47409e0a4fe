"""Where each setting's value came from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel

from restyle.artifacts import layout
from restyle.config.params import checked, read_params
from restyle.config.presets import SHARED_SECTIONS, Key, layers_of, leaves


class Setting(NamedTuple):
    name: str  # as `dvc exp run -S ++NAME=VALUE` takes it
    value: Any
    source: str


def settings_with_sources() -> Iterator[Setting]:
    """Those of the workspace in the current folder, less the methods that it does not use."""
    user = read_params()
    params = checked(user)
    sources = {key: source for source, values in layers_of(user) for key, _ in leaves(values)}
    sections: dict[Key, BaseModel] = {(): params}
    sections |= {("decoding", method): params.method_decoding(method) for method in sorted(params.methods)}
    sections |= {("metrics", name): params.metric_config(name) for name in params.metrics}
    configs = params.pretrain, params.judges, params.checker, params.asking
    shared = dict(zip(SHARED_SECTIONS, configs, strict=True))
    methods = {method: params.method_config(method) for method in sorted(params.methods)}
    sections |= {("presets", params.preset, name): section for name, section in (shared | methods).items()}
    for at, section in sections.items():
        values = section.model_dump(mode="json", exclude=None if at else {"decoding", "presets", "metrics"})
        if not values and at[0] == "metrics":  # its name alone turns it on
            yield Setting(".".join(at), {}, layout.PARAMS.name)
        for key, value in leaves(values, at) if values else ():
            kind = getattr(section, key[len(at)])
            module = (kind if isinstance(kind, BaseModel) else section).__module__.removeprefix("restyle.")
            # A value may be set in short, as `to: civil` is, and so stand under a shorter key.
            shorter = (key[:end] for end in range(len(key), max(1, len(at)), -1))
            given = (sources[start] for start in shorter if start in sources)
            source = sources.get(key) or next(given, f"default, {module.replace('.', '/')}.py")
            yield Setting(".".join(key), value, source)

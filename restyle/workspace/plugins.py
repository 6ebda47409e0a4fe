"""A workspace's plugins: the links by which DVC watches their code, their stages and their faults."""

from collections.abc import Iterable
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import write_link
from restyle.config.params import Params
from restyle.config.plugins import plugins_in_use
from restyle.errors import RestyleError
from restyle.method import METHODS, method_named
from restyle.metrics.custom import metric_named
from restyle.runtime.plugins import Plugin, installed_plugins


def link_of(plugin: Plugin) -> Path:
    return layout.STATE / "plugins" / f"{plugin.kind}-{plugin.name}"


def link_plugins(root: Path, params: Params) -> None:
    """The plugins were loaded when the settings were checked."""
    for plugin in plugins_in_use(params):
        write_link(root / link_of(plugin), plugin.source.absolute())


def metric_stages(params: Params, scoring: Iterable[str]) -> list[str]:
    """Those that go with these stages of `evaluate`, and with `evaluate-cases`."""
    ends = dict.fromkeys(["-cases", *(stage.removeprefix("evaluate") for stage in scoring)])
    return [f"metric-{name}{end}" for name in params.metrics for end in ends]


def ignored_methods(params: Params) -> list[str]:
    """Why a method that the workspace names is ours, though a plugin has that name too."""
    methods = [plugin for plugin in installed_plugins() if plugin.kind == "method"]
    return [_ignored(plugin) for plugin in methods if plugin.name in params.methods.intersection(METHODS)]


def fault_of(plugin: Plugin) -> str | None:
    """It imports the plugin."""
    if plugin.kind == "method" and plugin.name in METHODS:
        return _ignored(plugin)
    try:
        (method_named if plugin.kind == "method" else metric_named)(plugin.name)
    except RestyleError as error:
        return str(error)
    return None


def _ignored(plugin: Plugin) -> str:
    """So that installing a package never changes what a stored model does."""
    return str(plugin.fault("is ignored, as restyle has a method of that name. Give it another"))

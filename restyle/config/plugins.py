"""The plugins that a workspace uses."""

from collections.abc import Iterable

from restyle.config.params import Params
from restyle.method import METHODS
from restyle.runtime.plugins import Plugin, plugin_named


def plugins_in_use(params: Params) -> list[Plugin]:
    return [*_of_methods(params.methods), *(plugin_named("metric", name) for name in params.metrics)]


def plugin_versions(params: Params, name: str | None = None) -> dict[str, str]:
    """By distribution. Given a system, a variant or a run, only those that make its model."""
    if name is None:
        plugins = plugins_in_use(params)
    else:
        members = params.training_of(params.system_of(name)).members
        plugins = _of_methods(map(params.method_of, [name, *members]))
    return {plugin.distribution: plugin.version for plugin in plugins}


def _of_methods(methods: Iterable[str]) -> list[Plugin]:
    return [plugin_named("method", method) for method in sorted(set(methods) - set(METHODS))]

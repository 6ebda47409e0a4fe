"""Write one run's seed and settings, so that its training depends on no other seed of its system."""

from restyle.artifacts.disk import write_text
from restyle.config.params import Params
from restyle.workspace.recipes import recipe_path, recipe_text


def run(params: Params, name: str) -> None:
    write_text(recipe_path(name), recipe_text(params, name))

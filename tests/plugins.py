"""The package that docs/extending.md builds, installed by pip into a folder of its own."""

import re
import sys

from operating import ROOT, built_once, call

PAGE = (ROOT / "docs/extending.md").read_text()
DOCUMENTED = dict(re.findall(r"```(?:python|toml)\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))


def documented_site(tmp_path_factory):
    """Copy it to change it."""

    def install(folder):
        write_files(folder / "source", DOCUMENTED | dict.fromkeys(("mylab/", "mylab/capitals/")))
        options = "--no-index", "--no-build-isolation", "--quiet", "--target", folder / "site"
        call(folder, sys.executable, "-m", "pip", "install", *options, folder / "source")

    return built_once(tmp_path_factory, "plugins", install) / "site"


def write_files(folder, files):
    """A name that ends in / is a package's."""
    for name, text in files.items():
        path = folder / (name + "__init__.py" * name.endswith("/"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text or "")


def write_distribution(site, name, entry_points, files):
    """As an installer leaves it."""
    metadata = {
        f"{name}-2.0.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 2.0\n",
        f"{name}-2.0.dist-info/entry_points.txt": entry_points,
    }
    write_files(site, files | metadata)

"""Writing an experiment's page, with its CSV files and charts, from the runs so far."""

from pathlib import Path

import matplotlib

from restyle.artifacts.disk import write_text
from restyle.experiments.catalogue import Catalogue
from restyle.experiments.charts import curves_of, figure_of
from restyle.experiments.records import Records
from restyle.experiments.tables import LEGEND, as_csv, as_markdown, results_of
from restyle.tasks.report.charts import svg_of
from restyle.tasks.report.charts.look import LOOK


def write_experiment(catalogue: Catalogue, name: str, folder: Path) -> tuple[str, list[Path]]:
    """Returns the page's text without its pictures, and the files."""
    experiment, page = catalogue.named(name), folder / f"{name}.md"
    blocks = [f"# {experiment.title} ({experiment.place})\n", experiment.note + "\n"]
    files: dict[Path, str] = {}
    pictures = []
    for part in experiment.parts:
        results = results_of(part, Records(folder, part.corpus, catalogue.params_of(part.corpus)))
        stem = name if part is experiment.parts[0] else f"{name}-{part.corpus}"
        blocks.append(as_markdown(experiment, part, results))
        files[folder / f"{stem}.csv"] = as_csv(experiment, part, results)
        with matplotlib.rc_context(LOOK):
            for path, caption, figure in (
                (folder / f"{stem}.svg", experiment.title, figure_of(experiment, results)),
                (folder / f"{stem}-curves.svg", f"Curves on {part.title}", curves_of(results)),
            ):
                if figure:
                    files[path] = svg_of(figure).decode()
                    pictures.append(f"![{caption}]({path.name})\n")
                else:
                    path.unlink(missing_ok=True)  # it showed runs that no longer count
    blocks.append(LEGEND + "\n")
    files = {page: "\n".join([*blocks, *pictures])} | files
    for path, text in files.items():
        write_text(path, text)
    return "\n".join(blocks), list(files)

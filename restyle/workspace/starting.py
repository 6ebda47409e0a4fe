"""Whether a user's files are a corpus to learn from, or a small start for a teacher to fill out."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from restyle.corpora.dataset import Dataset
from restyle.corpora.directions import toward
from restyle.corpora.labelled import load_files
from restyle.corpora.settings import DataConfig
from restyle.corpora.splitting import FEWEST_ROWS, TooLittle
from restyle.errors import RestyleError
from restyle.files.columns import MissingColumn
from restyle.text.styles import ORIGINAL, style_among


def read_start(
    files: Sequence[Path], paired: Sequence[Path], data: DataConfig, described: Collection[str]
) -> tuple[Dataset, DataConfig]:
    """The data, and the settings with which `preprocess` will read it in the same way."""
    try:
        return toward(load_files(files, data, paired), data.to), data
    except (TooLittle, MissingColumn) as error:
        refusal = error
    data = data.model_copy(update={"small_start": True})
    try:
        # Naming the described styles lets them have no rows.
        dataset = load_files(files, data.model_copy(update={"to": data.to or list(described)}), paired)
    except TooLittle:
        raise RestyleError(
            f"{str(refusal).rstrip('.')}. Or say what a new style is, with --describe."
        ) from None
    rows = Counter(style for table in (dataset.train, dataset.dev) for style in table["style"].to_pylist())
    labelled = [count for style, count in rows.items() if style != ORIGINAL]
    is_described = any(
        rows[style] < FEWEST_ROWS for name in described if (style := style_among(name, dataset.styles))
    )
    if sum(count >= FEWEST_ROWS for count in labelled) > 1 and not (paired or is_described):
        raise refusal  # beside two whole styles, a few rows or a file with no labels is more likely a slip
    targets = [style for style in dataset.styles if style not in dataset.unwanted]
    return dataset, data.model_copy(update={"to": targets if data.to or described else None})

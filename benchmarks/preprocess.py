"""CPU time and peak memory of the preprocess stage on a table, at two sizes.

python benchmarks/preprocess.py [ROWS]   (a million by default, and a tenth of that)
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from itertools import accumulate, islice, product
from pathlib import Path
from random import Random

from processes import cost_of

from restyle.workspace.creating import create_workspace

_WORDS = ["".join(parts) for parts in product(map("".join, product("bdklmnrs", "aeiou")), repeat=3)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def reviews() -> Iterator[tuple[str, str]]:
    """Made-up rows of one or two sentences, each of 6 to 14 words from a vocabulary of 64,000."""
    random = Random(0)
    while True:
        sentences = (
            " ".join(random.choices(_WORDS, cum_weights=_ZIPF, k=random.randint(6, 14))).capitalize() + "."
            for _ in range(random.randint(1, 2))
        )
        yield " ".join(sentences), random.choice(["negative", "positive"])


def write_rows(path: Path, rows: int) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "label"])
        writer.writerows(islice(reviews(), rows))


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table, root = Path(folder, "reviews.csv"), Path(folder, "workspace")
        write_rows(table, 1000)
        create_workspace(root, files=[table], keeps="meaning")
        seconds = []
        for size in (rows // 10, rows):
            write_rows(table, size)
            _, took, peak = cost_of("restyle.tasks", "preprocess", cwd=root)
            seconds.append(took)
            print(f"{size:,} rows ({table.stat().st_size / 1e6:.0f} MB): {took:.1f} CPU-s, {peak:.0f} MB")
        print(f"ten times the rows took {seconds[1] / seconds[0]:.1f} times the time")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)

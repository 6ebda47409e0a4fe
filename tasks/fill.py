"""Fill out a small start: beside the real sentences, the teacher's rewrites stand for their styles.

Only systems learn from these. The judges keep to real sentences.
"""

import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language, read_styles
from restyle.artifacts.schemas.pairs import HELD_OUT, read_pairs
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.text.fingerprints import fingerprint, touches
from restyle.text.languages import language_named
from restyle.text.prose import is_cased

_ONE_IN = 10  # go to dev, on which the classifiers are calibrated


def run(params: Params) -> None:
    real = [read_table(path, SENTENCES) for path in (layout.JUDGE_TRAIN, layout.JUDGE_DEV)]
    held_out = set(read_table(layout.HELD_OUT, HELD_OUT)["fingerprint"].to_pylist())
    cased = is_cased(real[0]["text"].to_pylist())
    language = language_named(read_language())
    synthetic = {
        pair.output if cased else pair.output.lower(): pair.target
        for pair in read_pairs(layout.TEACHERS_OFFERS)
        if pair.kept
        and language.words(pair.output) not in ((), language.words(pair.source))
        and not touches([pair.output], held_out, language)
    }
    parts: tuple[list[dict[str, object]], ...] = [], []
    for text, style in synthetic.items():
        is_dev = fingerprint(text) % _ONE_IN == 0
        parts[is_dev].append({"text": text, "words": language.words(text), "style": style})
    train, dev = (
        pa.concat_tables([table, pa.Table.from_pylist(rows, SENTENCES)])
        for table, rows in zip(real, parts, strict=True)
    )
    if missing := set(read_styles()) - set(train["style"].to_pylist()):
        raise RestyleError(
            f"the teacher gave no usable rewrite into {min(missing)!r}; {layout.TEACHERS_OFFERS} has its "
            "answers. Give it examples with `restyle preview`, or more text."
        )
    write_table(layout.TRAIN, SENTENCES, train)
    write_table(layout.DEV, SENTENCES, dev)

"""Turn a benchmark, or the files in `data/raw`, into the corpus tables."""

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import write_table
from restyle.config.params import Params
from restyle.corpora.preparing import corpus_tables, describe, load_dataset, summarise


def run(params: Params) -> None:
    data = params.data
    dataset = load_dataset(data)
    tables = corpus_tables(
        dataset, data.train_limit, params.seed, vocabulary=data.vocabulary_limit, length=data.length_limit
    )
    for path, table in tables.items():
        if not (params.is_small_start and path in (layout.TRAIN, layout.DEV)):  # `fill` writes those
            write_table(path, table.schema, table)
    if dataset.guide:
        write_json(layout.GIVEN_STYLE, dataset.guide.model_dump(mode="json"))
    summary = summarise(params.data.benchmark, dataset, tables)
    write_json(layout.SUMMARY, summary)
    print(describe(summary))

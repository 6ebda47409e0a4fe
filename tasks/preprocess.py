"""Turn a benchmark, or the files in `data/raw`, into the corpus tables."""

from restyle.corpora.preparing import corpus_tables, describe, load_dataset, summarise
from restyle.storage.disk import write_json
from restyle.storage.parquet import write_table
from restyle.workspace import layout
from restyle.workspace.params import Params


def run(params: Params) -> None:
    data = params.data
    dataset = load_dataset(data)
    tables = corpus_tables(
        dataset, data.train_limit, params.seed, vocabulary=data.vocabulary_limit, length=data.length_limit
    )
    for path, table in tables.items():
        if not (params.is_small_start and path in (layout.TRAIN, layout.DEV)):  # `fill` writes those
            write_table(path, table.schema, table)
    summary = summarise(params.data.benchmark, dataset, tables)
    write_json(layout.SUMMARY, summary)
    print(describe(summary))

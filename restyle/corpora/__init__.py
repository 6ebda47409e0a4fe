"""Everything that brings data in: users' tables, the benchmarks, the sample, and outputs made elsewhere.

settings, preparing, dataset    the `data` settings, and from them the tables in `data/corpus`
labelled, relabelling, records  users' labelled rows; `small_start` if there are few
pair_tables, paired, alignment  users' pairs: reading them, splitting them, and aligning their sentences
style_examples                  a style file's examples, as a small start's pairs
splitting, deduplication        train, dev and test; `held_out` keeps the last two out of the first
directions, word_rows           the wanted target styles, and how many rows have each word
benchmarks, sample              the public corpora, with `parallel` for those of pairs, and the bundled one
downloads, public_files         fetching and reading their files
outputs, deletion               outputs made elsewhere, and the deletion baseline
"""

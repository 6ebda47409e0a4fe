# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  training:
    vectors: sentence-transformers/all-MiniLM-L6-v2  # gives word vectors; null learns from the corpus alone
    clauses: 20000  # the commonest of each style, that it keeps
  decoding:
    boldness: 0.1  # a clause may be changed while the log-odds that it is acceptable as it is are under this

multilingual:
  training:
    vectors: sentence-transformers/distiluse-base-multilingual-cased-v2

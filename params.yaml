# What you have decided. `restyle config` shows every other setting, and you can add any of them here.
format: 2
preset: quick  # quick, standard, faithful or paper
data:
  benchmark: sample  # see docs/benchmarks.md; without one, every file in data/raw is read

# Models to train. Other keys override the preset's settings for the method.
systems:
  graft: {method: graft}
  pto: {method: pto}
  tsst: {method: tsst}
  tsst-sparse: {method: tsst, retriever: sparse}
  tsst-random: {method: tsst, retriever: random}

# A system's weights, decoded another way. Other keys override `decoding`.
variants:
  graft-fast: {system: graft, beam: 2, candidates: 2, shortlists: [], score: {editor: 1.5}}

# Outputs made elsewhere, to score beside ours.
external:
  copy: {kind: copy}

pairs: {systems: []}  # whose rewrites recast learns from, such as [graft]
evaluation: {extra_judges: {}}  # second opinions on style, each a column in the report
release: {system: graft}  # what `restyle retrain` trains and releases

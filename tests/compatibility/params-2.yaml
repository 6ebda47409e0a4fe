# What you have decided. `restyle config` shows every other setting, and you can add any of them here.
format: 2
seed: 7
preset: quick
data:
  text: review
  label: stars
  label_as: {"1": negative, "5": positive}
  styles: [negative, positive]
  language: en
systems:
  graft: {method: graft}
  pto: {method: pto}
  tsst: {method: tsst, k: 3, seeds: [1, 2]}
variants:
  graft-fast: {system: graft, beam: 2, candidates: 2, shortlists: [], score: {editor: 1.5}}
external:
  copy: {kind: copy}
evaluation:
  keeps: topic
  extra_judges: {}
pairs: {systems: []}
release:
  system: graft
  keep: 9
  gate: {min_rows: 50}
decoding:
  pto: {p_stop: 0.5}
presets:
  quick:
    pto: {hidden: 24}
    checker: {hidden: 32}

# restyle pipeline 965d239f3666 for [graft, pto, tsst], checksum 8141e795a9c6
# restyle renews this file for its own version and for the methods in params.yaml, where your settings belong.
stages:
  # Makes the links to the code and the data, in a clone, an experiment or a workspace that has moved.
  setup:
    cmd: python -m restyle.tasks setup
    outs:
      - .restyle/here/ready: {cache: false}

  # Resolves the settings, and hashes the code that each stage imports. A stage reruns when its own keys change,
  # so an edit to decoding, to the report or to another method retrains nothing.
  config:
    cmd: python -m restyle.tasks config
    deps: [params.yaml, .restyle/here/ready, .restyle/code, .restyle/code/models, .restyle/code/tasks]
    outs: [data/resolved.yaml]

  # The dependency is a link to data/raw. A clone that lacks your files has none, so DVC reports them as missing.
  preprocess:
    cmd: python -m restyle.tasks preprocess
    deps: [.restyle/raw]
    params: [{data/resolved.yaml: ["code.preprocess", "seed", "data"]}]
    outs:
      - data/corpus/styles.parquet
      - data/corpus/vocabulary.parquet
      - data/corpus/train.parquet
      - data/corpus/dev.parquet
      - data/corpus/judge_train.parquet
      - data/corpus/judge_dev.parquet
      - data/corpus/dev_cases.parquet
      - data/corpus/test_cases.parquet
      - data/corpus/pairs.parquet
      - data/corpus/held_out.parquet
      - data/corpus/summary.json

  pretrain:
    foreach: [forward, backward, classifier, stop]
    do:
      cmd: python -m restyle.tasks pretrain ${item}
      deps: [data/corpus/styles.parquet, data/corpus/vocabulary.parquet, data/corpus/train.parquet, data/corpus/dev.parquet]
      params: [{data/resolved.yaml: ["code.pretrain", "seed", "threads", "device", "pretrain.${item}"]}]
      outs: ["data/pretrained/${item}.safetensors", "data/curves/pretrain-${item}.parquet", "data/costs/pretrain-${item}.json"]

  needs-graft:
    cmd: python -m restyle.tasks needs graft
    deps:
      - data/corpus/styles.parquet
      - data/pretrained/forward.safetensors
      - data/pretrained/backward.safetensors
      - data/corpus/pairs.parquet
    params: [{data/resolved.yaml: ["code.needs"]}]
    outs: [data/needs/graft]

  needs-pto:
    cmd: python -m restyle.tasks needs pto
    deps:
      - data/corpus/styles.parquet
      - data/pretrained/forward.safetensors
      - data/pretrained/backward.safetensors
      - data/pretrained/classifier.safetensors
      - data/pretrained/stop.safetensors
    params: [{data/resolved.yaml: ["code.needs"]}]
    outs: [data/needs/pto]

  needs-tsst:
    cmd: python -m restyle.tasks needs tsst
    deps:
      - data/corpus/styles.parquet
      - data/pretrained/forward.safetensors
      - data/pretrained/backward.safetensors
      - data/pretrained/classifier.safetensors
    params: [{data/resolved.yaml: ["code.needs"]}]
    outs: [data/needs/tsst]

  judges:
    foreach: [style, ngram]
    do:
      cmd: python -m restyle.tasks judges ${item}
      deps: [data/corpus/styles.parquet, data/corpus/judge_train.parquet, data/corpus/judge_dev.parquet]
      params: [{data/resolved.yaml: ["code.judges", "seed", "threads", "device", "judges.${item}"]}]
      outs: ["data/judges/${item}", "data/curves/judges-${item}.parquet", "data/costs/judges-${item}.json"]

  judges-extra:
    foreach: ${evaluation.extra_judges}
    do:
      cmd: python -m restyle.tasks judges extra ${key}
      deps: [data/corpus/styles.parquet, data/corpus/judge_train.parquet, data/corpus/judge_dev.parquet]
      params: [{data/resolved.yaml: ["code.judges", "seed", "threads", "device", "evaluation.extra_judges.${key}"]}]
      outs: ["data/judges/extra/${key}", "data/curves/judges-extra-${key}.parquet", "data/costs/judges-extra-${key}.json"]

  checker:
    cmd: python -m restyle.tasks checker
    deps: [data/corpus/styles.parquet, data/corpus/vocabulary.parquet, data/corpus/train.parquet, data/corpus/dev.parquet]
    params: [{data/resolved.yaml: ["code.checker", "seed", "threads", "device", "checker"]}]
    outs: [data/checker, "data/curves/checker.parquet", "data/costs/checker.json"]

  index:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks index ${key}
      deps: [data/corpus/styles.parquet, data/corpus/vocabulary.parquet, data/corpus/train.parquet, data/corpus/dev.parquet, "data/needs/${item.method}"]
      params: [{data/resolved.yaml: ["training.${key}", "threads", "device"]}]
      outs: ["data/indexes/${key}", "data/curves/index-${key}.parquet", "data/costs/index-${key}.json"]

  train:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks train ${key}
      deps: [data/corpus/styles.parquet, data/corpus/vocabulary.parquet, data/corpus/train.parquet, data/corpus/dev.parquet, "data/needs/${item.method}", "data/indexes/${key}"]
      params: [{data/resolved.yaml: ["training.${key}", "threads", "device"]}]
      outs: ["data/weights/${key}", "data/curves/train-${key}.parquet", "data/costs/train-${key}.json"]

  transfer:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks transfer ${key}
      deps: [data/corpus/styles.parquet, data/corpus/vocabulary.parquet, data/corpus/train.parquet, data/corpus/dev.parquet, data/corpus/test_cases.parquet, data/checker, "data/weights/${key}"]
      params: [{data/resolved.yaml: ["rewriting.${key}", "threads", "device", "checking"]}]
      outs: ["data/models/${key}", "data/outputs/${key}.parquet", "data/sweeps/${key}.parquet", "data/costs/transfer-${key}.json"]

  transfer-variant:
    foreach: ${variants}
    do:
      cmd: python -m restyle.tasks transfer ${key}
      deps: [data/corpus/styles.parquet, data/corpus/vocabulary.parquet, data/corpus/train.parquet, data/corpus/dev.parquet, data/corpus/test_cases.parquet, data/checker, "data/weights/${item.system}"]
      params: [{data/resolved.yaml: ["rewriting.${key}", "threads", "device", "checking"]}]
      outs: ["data/models/${key}", "data/outputs/${key}.parquet", "data/sweeps/${key}.parquet", "data/costs/transfer-${key}.json"]

  external:
    foreach: ${external}
    do:
      cmd: python -m restyle.tasks external ${key}
      deps: [data/corpus/styles.parquet, data/corpus/train.parquet, data/corpus/test_cases.parquet]
      params: [{data/resolved.yaml: ["code.external", "data.benchmark", "external.${key}"]}]
      outs: ["data/outputs/${key}.parquet"]

  evaluate-cases:
    cmd: python -m restyle.tasks evaluate
    deps: [data/corpus/judge_train.parquet, data/corpus/judge_dev.parquet, data/corpus/pairs.parquet, data/corpus/dev_cases.parquet, data/corpus/test_cases.parquet, data/judges]
    params: [{data/resolved.yaml: ["code.evaluate", "threads", "device", "evaluation", "data.benchmark"]}]
    outs: [data/scores/cases/surprisals.parquet, data/scores/cases/vectors.parquet, data/scores/cases/calibration.json, data/scores/cases/human.parquet, data/costs/evaluate-cases.json]

  evaluate:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps: [data/corpus/test_cases.parquet, data/judges, data/scores/cases/surprisals.parquet, data/scores/cases/vectors.parquet, data/scores/cases/calibration.json, "data/outputs/${key}.parquet", "data/sweeps/${key}.parquet"]
      params: [{data/resolved.yaml: ["code.evaluate", "threads", "device", "evaluation", "data.benchmark"]}]
      outs: ["data/scores/${key}.parquet", "data/scores/sweeps/${key}.parquet"]

  evaluate-variant:
    foreach: ${variants}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps: [data/corpus/test_cases.parquet, data/judges, data/scores/cases/surprisals.parquet, data/scores/cases/vectors.parquet, data/scores/cases/calibration.json, "data/outputs/${key}.parquet", "data/sweeps/${key}.parquet"]
      params: [{data/resolved.yaml: ["code.evaluate", "threads", "device", "evaluation", "data.benchmark"]}]
      outs: ["data/scores/${key}.parquet", "data/scores/sweeps/${key}.parquet"]

  evaluate-external:
    foreach: ${external}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps: [data/corpus/test_cases.parquet, data/judges, data/scores/cases/surprisals.parquet, data/scores/cases/vectors.parquet, data/scores/cases/calibration.json, "data/outputs/${key}.parquet"]
      params: [{data/resolved.yaml: ["code.evaluate", "threads", "device", "evaluation", "data.benchmark"]}]
      outs: ["data/scores/${key}.parquet"]

  report:
    cmd: python -m restyle.tasks report
    deps: [data/corpus/summary.json, data/corpus/test_cases.parquet, data/outputs, data/scores, data/curves, data/costs]
    params: [{data/resolved.yaml: ["code.report", "seed", "data", "preset", "presets", "systems", "variants", "external", "decoding", "checking", "evaluation", "report", "release.system", "release.gate"]}]
    outs:
      - reports/index.html: {persist: true}  # so the run cache never brings back a page that lacks later ratings
      - reports/tables
      - reports/charts
    metrics:
      - reports/metrics.json: {cache: false}  # it has no sentence, so it goes to git
    plots:
      - reports/curves: {x: step, y: value}

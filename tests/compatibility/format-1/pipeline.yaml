# The pipeline. Every workspace has this same file; what differs between them is in params.yaml.
# A stage lists only the code that can change its result, so a change to decoding or the report retrains nothing.
stages:
  preprocess:
    cmd: python -m restyle.tasks preprocess
    deps:
      - ${code}/corpora
      - ${code}/text/tokens.py
      - ${code}/text/sentences.py
      - ${code}/tasks/preprocess.py
      - data/raw
    params: [seed, data]
    outs:
      - data/corpus/styles.parquet
      - data/corpus/vocabulary.parquet
      - data/corpus/train.parquet
      - data/corpus/dev.parquet
      - data/corpus/judge_train.parquet
      - data/corpus/judge_dev.parquet
      - data/corpus/dev_cases.parquet
      - data/corpus/test_cases.parquet
      - data/corpus/summary.json

  pretrain:
    foreach: [forward, backward, classifier, stop]
    do:
      cmd: python -m restyle.tasks pretrain ${item}
      deps:
        - ${code}/models/common
        - ${code}/tasks/pretrain.py
        - data/corpus/styles.parquet
        - data/corpus/vocabulary.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
      params: [seed, threads, device, "presets.${preset}.pretrain.${item}"]
      outs:
        - data/pretrained/${item}.safetensors
        - data/curves/pretrain-${item}.parquet
        - data/costs/pretrain-${item}.json

  judges:
    foreach: [style, ngram]
    do:
      cmd: python -m restyle.tasks judges ${item}
      deps:
        - ${code}/metrics/style.py
        - ${code}/metrics/kneser_ney.py
        - ${code}/models/common/loop.py
        - ${code}/models/common/batching.py
        - ${code}/text/tokens.py
        - ${code}/tasks/judges.py
        - data/corpus/styles.parquet
        - data/corpus/judge_train.parquet
        - data/corpus/judge_dev.parquet
      params: [seed, threads, device, "presets.${preset}.judges.${item}"]
      outs:
        - data/judges/${item}
        - data/curves/judges-${item}.parquet
        - data/costs/judges-${item}.json

  judges-extra:
    foreach: ${evaluation.extra_judges}
    do:
      cmd: python -m restyle.tasks judges extra ${key}
      deps:
        - ${code}/metrics/style.py
        - ${code}/metrics/textcnn.py
        - ${code}/tasks/judges.py
        - data/corpus/styles.parquet
        - data/corpus/judge_train.parquet
        - data/corpus/judge_dev.parquet
      params: [seed, threads, device, "evaluation.extra_judges.${key}"]
      outs:
        - data/judges/extra/${key}
        - data/curves/judges-extra-${key}.parquet
        - data/costs/judges-extra-${key}.json

  index:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks index ${key}
      deps:
        - ${code}/models/common
        - ${code}/models/${item.method}/core
        - ${code}/methods/${item.method}.py
        - ${code}/retrieval
        - data/corpus/styles.parquet
        - data/corpus/vocabulary.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/pretrained
      params: [seed, threads, device, "systems.${key}", "presets.${preset}.${item.method}"]
      outs:
        - data/indexes/${key}
        - data/curves/index-${key}.parquet
        - data/costs/index-${key}.json

  train:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks train ${key}
      deps:
        - ${code}/models/common
        - ${code}/models/${item.method}/core
        - ${code}/methods/${item.method}.py
        - ${code}/retrieval
        - data/corpus/styles.parquet
        - data/corpus/vocabulary.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/pretrained
        - data/indexes/${key}
      params: [seed, threads, device, "systems.${key}", "presets.${preset}.${item.method}"]
      outs:
        - data/weights/${key}
        - data/curves/train-${key}.parquet
        - data/costs/train-${key}.json

  transfer:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks transfer ${key}
      deps:
        - ${code}/api.py
        - ${code}/bundle.py
        - ${code}/confidence.py
        - ${code}/text
        - ${code}/retrieval
        - ${code}/models/common
        - ${code}/models/${item.method}
        - ${code}/methods/${item.method}.py
        - ${code}/tasks/transfer.py
        - data/corpus/styles.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/corpus/test_cases.parquet
        - data/weights/${key}
      params: [threads, "decoding.${item.method}"]
      outs:
        - data/models/${key}
        - data/outputs/${key}.parquet
        - data/sweeps/${key}.parquet
        - data/costs/transfer-${key}.json

  transfer-variant:
    foreach: ${variants}
    do:
      cmd: python -m restyle.tasks transfer ${key}
      # DVC cannot look up a variant's method. Its system's manifest holds that method's `decoding`, and no other's.
      deps:
        - ${code}/api.py
        - ${code}/bundle.py
        - ${code}/confidence.py
        - ${code}/text
        - ${code}/retrieval
        - ${code}/models
        - ${code}/methods
        - ${code}/tasks/transfer.py
        - data/corpus/styles.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/corpus/test_cases.parquet
        - data/weights/${item.system}
        - data/models/${item.system}/model.json
      params: [threads, "variants.${key}"]
      outs:
        - data/models/${key}
        - data/outputs/${key}.parquet
        - data/sweeps/${key}.parquet
        - data/costs/transfer-${key}.json

  external:
    foreach: ${external}
    do:
      cmd: python -m restyle.tasks external ${key}
      deps:
        - ${code}/corpora
        - ${code}/tasks/external.py
        - data/corpus/styles.parquet
        - data/corpus/train.parquet
        - data/corpus/test_cases.parquet
      params: [data.benchmark, "external.${key}"]
      outs:
        - data/outputs/${key}.parquet

  evaluate-cases:
    cmd: python -m restyle.tasks evaluate
    deps:
      - ${code}/metrics/bleu.py
      - ${code}/metrics/fluency.py
      - ${code}/metrics/joint.py
      - ${code}/metrics/judges.py
      - ${code}/metrics/perplexity.py
      - ${code}/text/tokens.py
      - ${code}/tasks/evaluate.py
      - data/corpus/test_cases.parquet
      - data/judges
    params: [threads, device, evaluation]
    outs:
      - data/scores/cases/surprisals.parquet
      - data/scores/cases/human.parquet

  evaluate:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps:
        - ${code}/metrics/bleu.py
        - ${code}/metrics/fluency.py
        - ${code}/metrics/joint.py
        - ${code}/metrics/judges.py
        - ${code}/metrics/perplexity.py
        - ${code}/text/tokens.py
        - ${code}/tasks/evaluate.py
        - data/corpus/test_cases.parquet
        - data/judges
        - data/scores/cases/surprisals.parquet
        - data/outputs/${key}.parquet
        - data/sweeps/${key}.parquet
      params: [threads, device, evaluation]
      outs:
        - data/scores/${key}.parquet
        - data/scores/sweeps/${key}.parquet

  evaluate-variant:
    foreach: ${variants}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps:
        - ${code}/metrics/bleu.py
        - ${code}/metrics/fluency.py
        - ${code}/metrics/joint.py
        - ${code}/metrics/judges.py
        - ${code}/metrics/perplexity.py
        - ${code}/text/tokens.py
        - ${code}/tasks/evaluate.py
        - data/corpus/test_cases.parquet
        - data/judges
        - data/scores/cases/surprisals.parquet
        - data/outputs/${key}.parquet
        - data/sweeps/${key}.parquet
      params: [threads, device, evaluation]
      outs:
        - data/scores/${key}.parquet
        - data/scores/sweeps/${key}.parquet

  evaluate-external:
    foreach: ${external}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps:
        - ${code}/metrics/bleu.py
        - ${code}/metrics/fluency.py
        - ${code}/metrics/joint.py
        - ${code}/metrics/judges.py
        - ${code}/metrics/perplexity.py
        - ${code}/text/tokens.py
        - ${code}/tasks/evaluate.py
        - data/corpus/test_cases.parquet
        - data/judges
        - data/scores/cases/surprisals.parquet
        - data/outputs/${key}.parquet
      params: [threads, device, evaluation]
      outs:
        - data/scores/${key}.parquet

  report:
    cmd: python -m restyle.tasks report
    deps:
      - ${code}/metrics
      - ${code}/tasks/report
      - data/corpus/summary.json
      - data/corpus/test_cases.parquet
      - data/outputs
      - data/scores
      - data/curves
      - data/costs
    params: [seed, data, preset, systems, variants, external, decoding, evaluation, report, "presets.${preset}"]
    outs:
      - reports/index.html: {cache: false}
      - reports/tables: {cache: false}
      - reports/charts: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}
    plots:
      - reports/curves: {cache: false, x: step, y: value}

# restyle pipeline 3d320d6d6c7f for [graft, pto, tsst], checksum ead229293f7d
# restyle renews this file for its own version and for the methods in params.yaml, where your settings belong.
# A stage lists only the code that can change its result, so a change to decoding or the report retrains nothing.
stages:
  # Makes the links to the code and the data, in a clone, an experiment or a workspace that has moved.
  setup:
    cmd: python -m restyle.tasks setup
    outs:
      - .restyle/here/ready: {cache: false}

  preprocess:
    cmd: python -m restyle.tasks preprocess
    deps:
      - ${code}/corpora
      - ${code}/files/cells.py
      - ${code}/files/columns.py
      - ${code}/files/delimited.py
      - ${code}/files/headers.py
      - ${code}/files/json_records.py
      - ${code}/files/packing.py
      - ${code}/files/parquet_rows.py
      - ${code}/files/reading.py
      - ${code}/files/rows.py
      - ${code}/files/watching.py
      - ${code}/files/workbook_limits.py
      - ${code}/files/workbooks.py
      - ${code}/models/words.py
      - ${code}/tasks/preprocess.py
      - ${code}/text/languages
      - ${code}/text/markup
      - ${code}/text/sentences.py
      - ${code}/text/styles.py
      - ${code}/text/tokens.py
      - ${code}/text/view.py
      - ${code}/workspace/pipeline.yaml.j2  # so that a new version is noticed at the start
      - .restyle/here/ready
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
      - data/corpus/pairs.parquet
      - data/corpus/held_out.parquet
      - data/corpus/summary.json

  pretrain:
    foreach: [forward, backward, classifier, stop]
    do:
      cmd: python -m restyle.tasks pretrain ${item}
      deps:
        - ${code}/models/common/batching.py
        - ${code}/models/common/classifier.py
        - ${code}/models/common/corpus.py
        - ${code}/models/common/language_model.py
        - ${code}/models/common/loop.py
        - ${code}/models/common/pretraining.py
        - ${code}/models/common/vocabulary.py
        - ${code}/models/words.py
        - ${code}/tasks/inputs.py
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

  needs-graft:
    cmd: python -m restyle.tasks needs graft
    deps:
      - ${code}/tasks/needs.py
      - ${code}/text/languages
      - ${code}/text/sentences.py
      - ${code}/text/tokens.py
      - data/corpus/styles.parquet
      - data/pretrained/forward.safetensors
      - data/pretrained/backward.safetensors
      - data/corpus/pairs.parquet
    outs:
      - data/needs/graft

  needs-pto:
    cmd: python -m restyle.tasks needs pto
    deps:
      - ${code}/tasks/needs.py
      - data/corpus/styles.parquet
      - data/pretrained/forward.safetensors
      - data/pretrained/backward.safetensors
      - data/pretrained/classifier.safetensors
      - data/pretrained/stop.safetensors
    outs:
      - data/needs/pto

  needs-tsst:
    cmd: python -m restyle.tasks needs tsst
    deps:
      - ${code}/models/muon.py
      - ${code}/tasks/needs.py
      - data/corpus/styles.parquet
      - data/pretrained/forward.safetensors
      - data/pretrained/backward.safetensors
      - data/pretrained/classifier.safetensors
    outs:
      - data/needs/tsst

  judges:
    foreach: [style, ngram]
    do:
      cmd: python -m restyle.tasks judges ${item}
      deps:
        - ${code}/metrics/database.py
        - ${code}/metrics/extra.py
        - ${code}/metrics/facts.py
        - ${code}/metrics/few_examples.py
        - ${code}/metrics/kneser_ney.py
        - ${code}/metrics/meaning.py
        - ${code}/metrics/style.py
        - ${code}/metrics/surprisal.py
        - ${code}/metrics/textcnn.py
        - ${code}/models/common/batching.py
        - ${code}/models/common/loop.py
        - ${code}/models/common/vocabulary.py
        - ${code}/models/words.py
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/judges.py
        - ${code}/text/capitals.py
        - ${code}/text/counting.py
        - ${code}/text/languages
        - ${code}/text/lexicon.py
        - ${code}/text/styles.py
        - ${code}/text/tokens.py
        - ${code}/text/wording.py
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
        - ${code}/metrics/database.py
        - ${code}/metrics/extra.py
        - ${code}/metrics/facts.py
        - ${code}/metrics/few_examples.py
        - ${code}/metrics/kneser_ney.py
        - ${code}/metrics/meaning.py
        - ${code}/metrics/style.py
        - ${code}/metrics/surprisal.py
        - ${code}/metrics/textcnn.py
        - ${code}/models/common/batching.py
        - ${code}/models/common/loop.py
        - ${code}/models/common/vocabulary.py
        - ${code}/models/words.py
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/judges.py
        - ${code}/text/capitals.py
        - ${code}/text/counting.py
        - ${code}/text/languages
        - ${code}/text/lexicon.py
        - ${code}/text/styles.py
        - ${code}/text/tokens.py
        - ${code}/text/wording.py
        - data/corpus/styles.parquet
        - data/corpus/judge_train.parquet
        - data/corpus/judge_dev.parquet
      params: [seed, threads, device, "evaluation.extra_judges.${key}"]
      outs:
        - data/judges/extra/${key}
        - data/curves/judges-extra-${key}.parquet
        - data/costs/judges-extra-${key}.json

  checker:
    cmd: python -m restyle.tasks checker
    deps:
      - ${code}/checker/reading.py
      - ${code}/methods/word_vectors.py
      - ${code}/models/checker
      - ${code}/models/common
      - ${code}/models/words.py
      - ${code}/runtime/hub.py
      - ${code}/runtime/pretrained.toml
      - ${code}/tasks/checker.py
      - ${code}/tasks/inputs.py
      - ${code}/text/languages
      - ${code}/text/tokens.py
      - ${code}/text/wording.py
      - data/corpus/styles.parquet
      - data/corpus/vocabulary.parquet
      - data/corpus/train.parquet
      - data/corpus/dev.parquet
    params: [seed, threads, device, "presets.${preset}.checker"]
    outs:
      - data/checker
      - data/curves/checker.parquet
      - data/costs/checker.json

  index:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks index ${key}
      deps:
        - ${code}/methods/${item.method}/core
        - ${code}/methods/lexicon_files.py
        - ${code}/methods/word_vectors.py
        - ${code}/models/${item.method}/core
        - ${code}/models/common
        - ${code}/models/words.py
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/index.py
        - ${code}/tasks/inputs.py
        - data/corpus/styles.parquet
        - data/corpus/vocabulary.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/needs/${item.method}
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
        - ${code}/methods/${item.method}/core
        - ${code}/methods/lexicon_files.py
        - ${code}/methods/word_vectors.py
        - ${code}/models/${item.method}/core
        - ${code}/models/common
        - ${code}/models/words.py
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/inputs.py
        - ${code}/tasks/train.py
        - data/corpus/styles.parquet
        - data/corpus/vocabulary.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/needs/${item.method}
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
        - ${code}/checker
        - ${code}/limits.py
        - ${code}/methods/lexicon_files.py
        - ${code}/methods/protocol.py
        - ${code}/methods/sentences
        - ${code}/methods/words
        - ${code}/models/checker/network.py
        - ${code}/models/checker/phrases.py
        - ${code}/models/common
        - ${code}/models/common/batching.py
        - ${code}/models/precision.py
        - ${code}/models/teacher
        - ${code}/models/words.py
        - ${code}/results.py
        - ${code}/rewriting
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/transfer.py
        - ${code}/teaching/allowance.py
        - ${code}/teaching/answers.py
        - ${code}/teaching/briefing.py
        - ${code}/teaching/client.py
        - ${code}/teaching/examples.toml
        - ${code}/teaching/local.py
        - ${code}/teaching/local_model.py
        - ${code}/teaching/prompts.py
        - ${code}/teaching/protocol.py
        - ${code}/teaching/replies.py
        - ${code}/teaching/sampling.py
        - ${code}/teaching/scoring.py
        - ${code}/teaching/served.py
        - ${code}/teaching/straying.py
        - ${code}/text
        - data/corpus/styles.parquet
        - data/corpus/vocabulary.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/corpus/test_cases.parquet
        - data/checker
        - ${code}/methods/${item.method}
        - ${code}/models/${item.method}
        - data/weights/${key}
      params: [threads, device, checking, "decoding.${item.method}"]
      outs:
        - data/models/${key}
        - data/outputs/${key}.parquet
        - data/sweeps/${key}.parquet
        - data/costs/transfer-${key}.json

  transfer-variant:
    foreach: ${variants}
    do:
      cmd: python -m restyle.tasks transfer ${key}
      deps:
        - ${code}/api.py
        - ${code}/checker
        - ${code}/limits.py
        - ${code}/methods/lexicon_files.py
        - ${code}/methods/protocol.py
        - ${code}/methods/sentences
        - ${code}/methods/words
        - ${code}/models/checker/network.py
        - ${code}/models/checker/phrases.py
        - ${code}/models/common
        - ${code}/models/common/batching.py
        - ${code}/models/precision.py
        - ${code}/models/teacher
        - ${code}/models/words.py
        - ${code}/results.py
        - ${code}/rewriting
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/transfer.py
        - ${code}/teaching/allowance.py
        - ${code}/teaching/answers.py
        - ${code}/teaching/briefing.py
        - ${code}/teaching/client.py
        - ${code}/teaching/examples.toml
        - ${code}/teaching/local.py
        - ${code}/teaching/local_model.py
        - ${code}/teaching/prompts.py
        - ${code}/teaching/protocol.py
        - ${code}/teaching/replies.py
        - ${code}/teaching/sampling.py
        - ${code}/teaching/scoring.py
        - ${code}/teaching/served.py
        - ${code}/teaching/straying.py
        - ${code}/text
        - data/corpus/styles.parquet
        - data/corpus/vocabulary.parquet
        - data/corpus/train.parquet
        - data/corpus/dev.parquet
        - data/corpus/test_cases.parquet
        - data/checker
        # DVC cannot look up a variant's method. Its system's manifest holds that method's `decoding`.
        - ${code}/methods/graft
        - ${code}/models/graft
        - ${code}/methods/pto
        - ${code}/models/pto
        - ${code}/methods/tsst
        - ${code}/models/tsst
        - data/weights/${item.system}
        - data/models/${item.system}/model.json
      params: [threads, device, checking, "variants.${key}"]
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
        - ${code}/files/cells.py
        - ${code}/files/columns.py
        - ${code}/files/delimited.py
        - ${code}/files/headers.py
        - ${code}/files/json_records.py
        - ${code}/files/packing.py
        - ${code}/files/parquet_rows.py
        - ${code}/files/reading.py
        - ${code}/files/rows.py
        - ${code}/files/watching.py
        - ${code}/files/workbook_limits.py
        - ${code}/files/workbooks.py
        - ${code}/models/words.py
        - ${code}/tasks/external.py
        - ${code}/text/languages
        - ${code}/text/markup
        - ${code}/text/sentences.py
        - ${code}/text/tokens.py
        - ${code}/text/view.py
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
      - ${code}/metrics/chrf.py
      - ${code}/metrics/database.py
      - ${code}/metrics/extra.py
      - ${code}/metrics/facts.py
      - ${code}/metrics/few_examples.py
      - ${code}/metrics/fluency.py
      - ${code}/metrics/joint.py
      - ${code}/metrics/judges.py
      - ${code}/metrics/kneser_ney.py
      - ${code}/metrics/meaning.py
      - ${code}/metrics/perplexity.py
      - ${code}/metrics/pretrained.py
      - ${code}/metrics/style.py
      - ${code}/metrics/surprisal.py
      - ${code}/metrics/textcnn.py
      - ${code}/models/common/batching.py
      - ${code}/models/common/loop.py
      - ${code}/models/common/vocabulary.py
      - ${code}/models/words.py
      - ${code}/runtime/hub.py
      - ${code}/runtime/pretrained.toml
      - ${code}/tasks/evaluate.py
      - ${code}/text/languages
      - ${code}/text/tokens.py
      - ${code}/text/wording.py
      - data/corpus/test_cases.parquet
      - data/judges
    params: [threads, device, evaluation, data.benchmark]
    outs:
      - data/scores/cases/vectors.parquet
      - data/scores/cases/surprisals.parquet
      - data/scores/cases/human.parquet

  evaluate:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps:
        - ${code}/metrics/bleu.py
        - ${code}/metrics/chrf.py
        - ${code}/metrics/database.py
        - ${code}/metrics/extra.py
        - ${code}/metrics/facts.py
        - ${code}/metrics/few_examples.py
        - ${code}/metrics/fluency.py
        - ${code}/metrics/joint.py
        - ${code}/metrics/judges.py
        - ${code}/metrics/kneser_ney.py
        - ${code}/metrics/meaning.py
        - ${code}/metrics/perplexity.py
        - ${code}/metrics/pretrained.py
        - ${code}/metrics/style.py
        - ${code}/metrics/surprisal.py
        - ${code}/metrics/textcnn.py
        - ${code}/models/common/batching.py
        - ${code}/models/common/loop.py
        - ${code}/models/common/vocabulary.py
        - ${code}/models/words.py
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/evaluate.py
        - ${code}/text/languages
        - ${code}/text/tokens.py
        - ${code}/text/wording.py
        - data/corpus/test_cases.parquet
        - data/judges
        - data/scores/cases/surprisals.parquet
        - data/scores/cases/vectors.parquet
        - data/outputs/${key}.parquet
        - data/sweeps/${key}.parquet
      params: [threads, device, evaluation, data.benchmark]
      outs:
        - data/scores/${key}.parquet
        - data/scores/sweeps/${key}.parquet

  evaluate-variant:
    foreach: ${variants}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps:
        - ${code}/metrics/bleu.py
        - ${code}/metrics/chrf.py
        - ${code}/metrics/database.py
        - ${code}/metrics/extra.py
        - ${code}/metrics/facts.py
        - ${code}/metrics/few_examples.py
        - ${code}/metrics/fluency.py
        - ${code}/metrics/joint.py
        - ${code}/metrics/judges.py
        - ${code}/metrics/kneser_ney.py
        - ${code}/metrics/meaning.py
        - ${code}/metrics/perplexity.py
        - ${code}/metrics/pretrained.py
        - ${code}/metrics/style.py
        - ${code}/metrics/surprisal.py
        - ${code}/metrics/textcnn.py
        - ${code}/models/common/batching.py
        - ${code}/models/common/loop.py
        - ${code}/models/common/vocabulary.py
        - ${code}/models/words.py
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/evaluate.py
        - ${code}/text/languages
        - ${code}/text/tokens.py
        - ${code}/text/wording.py
        - data/corpus/test_cases.parquet
        - data/judges
        - data/scores/cases/surprisals.parquet
        - data/scores/cases/vectors.parquet
        - data/outputs/${key}.parquet
        - data/sweeps/${key}.parquet
      params: [threads, device, evaluation, data.benchmark]
      outs:
        - data/scores/${key}.parquet
        - data/scores/sweeps/${key}.parquet

  evaluate-external:
    foreach: ${external}
    do:
      cmd: python -m restyle.tasks evaluate ${key}
      deps:
        - ${code}/metrics/bleu.py
        - ${code}/metrics/chrf.py
        - ${code}/metrics/database.py
        - ${code}/metrics/extra.py
        - ${code}/metrics/facts.py
        - ${code}/metrics/few_examples.py
        - ${code}/metrics/fluency.py
        - ${code}/metrics/joint.py
        - ${code}/metrics/judges.py
        - ${code}/metrics/kneser_ney.py
        - ${code}/metrics/meaning.py
        - ${code}/metrics/perplexity.py
        - ${code}/metrics/pretrained.py
        - ${code}/metrics/style.py
        - ${code}/metrics/surprisal.py
        - ${code}/metrics/textcnn.py
        - ${code}/models/common/batching.py
        - ${code}/models/common/loop.py
        - ${code}/models/common/vocabulary.py
        - ${code}/models/words.py
        - ${code}/runtime/hub.py
        - ${code}/runtime/pretrained.toml
        - ${code}/tasks/evaluate.py
        - ${code}/text/languages
        - ${code}/text/tokens.py
        - ${code}/text/wording.py
        - data/corpus/test_cases.parquet
        - data/judges
        - data/scores/cases/surprisals.parquet
        - data/scores/cases/vectors.parquet
        - data/outputs/${key}.parquet
      params: [threads, device, evaluation, data.benchmark]
      outs:
        - data/scores/${key}.parquet

  report:
    cmd: python -m restyle.tasks report
    deps:
      - ${code}/files/cells.py
      - ${code}/files/columns.py
      - ${code}/files/delimited.py
      - ${code}/files/headers.py
      - ${code}/files/json_records.py
      - ${code}/files/markdown.py
      - ${code}/files/packing.py
      - ${code}/files/parquet_rows.py
      - ${code}/files/reading.py
      - ${code}/files/rows.py
      - ${code}/files/watching.py
      - ${code}/files/workbook_limits.py
      - ${code}/files/workbooks.py
      - ${code}/metrics/agreement.py
      - ${code}/metrics/bleu.py
      - ${code}/metrics/bootstrap.py
      - ${code}/metrics/chrf.py
      - ${code}/metrics/database.py
      - ${code}/metrics/facts.py
      - ${code}/metrics/joint.py
      - ${code}/metrics/ratings.py
      - ${code}/metrics/spread.py
      - ${code}/metrics/summary.py
      - ${code}/models/words.py
      - ${code}/tasks/report
      - ${code}/text/languages
      - ${code}/text/tokens.py
      - ${code}/text/wording.py
      - data/corpus/summary.json
      - data/corpus/test_cases.parquet
      - data/outputs
      - data/scores
      - data/curves
      - data/costs
    params: [seed, data, preset, systems, variants, external, decoding, checking, evaluation, report, "presets.${preset}"]
    outs:
      - reports/index.html: {cache: false}
      - reports/tables: {cache: false}
      - reports/charts: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}
    plots:
      - reports/curves: {cache: false, x: step, y: value}

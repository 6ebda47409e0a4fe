# The pipeline. Every workspace has this same file; what differs between them is in params.yaml.
# A stage lists only the code that can change its result, so a change to decoding or the report retrains nothing.
stages:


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



  index:
    foreach: ${systems}
    do:
      cmd: python -m restyle.tasks index ${key}
      deps:
        - ${code}/models/common
        - ${code}/models/${item.method}/core
        - ${code}/methods/${item.method}.py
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







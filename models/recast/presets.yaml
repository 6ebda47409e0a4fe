# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  training:
    base: ibm-granite/granite-4.0-350m  # a pretrained causal language model
    rank: 16  # of LoRA
    general_tokens: 48000  # that it may write, even if no pair has them
    unchanged: 0.15  # examples of good text that is left alone, for each pair
    budget: {steps: 800, epochs: 2, batch: 8, rate: 0.0006}
    preferences: {steps: 100, epochs: 1, batch: 6, rate: 0.0002}  # DPO, on a style file's best and worst candidates
  decoding:
    beam: 3  # the most candidates
    boldness: 1.0  # nats against copying a token, which each candidate has more of than the one before

quick:
  training:
    budget: {steps: 60}
    preferences: {steps: 15}

paper:
  training:
    budget: {steps: 20000, epochs: 3, batch: 32}
    preferences: {steps: 2000, batch: 24}

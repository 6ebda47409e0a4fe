# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  training:
    base: ibm-granite/granite-4.0-350m  # a pretrained causal language model
    rank: 16  # of LoRA
    general_tokens: 48000  # that it may write, even if no pair has them
    unchanged: 0.15  # examples of good text that is left alone, for each pair
    budget: {steps: 800, epochs: 2, batch: 8, rate: 0.0006}
  decoding:
    beam: 1  # candidates; more give alternatives, and are no better
    boldness: 1.0  # nats against copying a token, by which one candidate differs from the next

quick:
  training:
    budget: {steps: 60}

paper:
  training:
    budget: {steps: 20000, epochs: 3, batch: 32}

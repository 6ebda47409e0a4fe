# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  training:
    base: facebook/bart-base  # a pretrained sequence-to-sequence model
    rank: 16  # of LoRA
    general_tokens: 4000  # that it may write, even if no pair has them
    budget: {steps: 800, epochs: 3, batch: 24, rate: 0.002}  # of fine-tuning on the pairs
    rounds: 0  # of self-training, in which it rewrites unpaired sentences and learns from the best
    sentences: 6000  # for each round
    revision: {steps: 400, epochs: 1, batch: 24, rate: 0.0014}  # the budget after each round
    critic:  # its style classifier
      embedding: 64
      hidden: 64
      unknown: 0.03  # word dropout
      budget: {steps: 3000, epochs: 6, batch: 64, rate: 0.004}
  decoding:
    beam: 4  # the beam's width, and the most candidates
    margin: 2.0  # nats under the best hypothesis, at which the search prunes another
    style: 1.0  # the weight of its style classifier in reranking
    steer: 0.5  # in the search, the penalty on a word of the source for each log-odds of its style

quick:
  training:
    budget: {steps: 120, batch: 16}
    critic: {budget: {steps: 400}}

paper:
  training:
    budget: {steps: 20000, epochs: 5, batch: 32, rate: 0.0007}
    rounds: 2
    critic: {budget: {steps: 10000}}

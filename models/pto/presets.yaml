# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  training:
    embedding: 128  # the forward language model's size, so that its embeddings are the starting point
    hidden: 128
    vocabulary: 4000  # the operators write only the commonest words
    separate: false  # true: a network for each style and writing operator
    tied: true  # false: those networks, each with a plain output matrix that starts at random
    operators: [IF, IB, Rep, DC, DF, DB, Skip]
    mix: {IF: 2, IB: 2, Rep: 8, DC: 2, DF: 1, DB: 1, Skip: 0}  # how often training samples each
    learned_choice: false  # true: a policy learns which operator to sample, starting from `mix`
    temperature: 1.0  # of the pointer's sampled position
    samples: 4  # words tried for each operation; the others are each one's baseline
    rewards:  # each is weight x (value - baseline); rewards.py has the equations
      pointer: {weight: 0.1, baseline: 0.3, absolute: false}  # absolute: a change either way counts
      language: {weight: 7.0, baseline: 0.0, geometric: true}  # geometric: how the two models are averaged
      confidence: {weight: 1.0, baseline: 0.0, inserts: 1.0}  # inserts: a factor for IF and IB
      reconstruction: {weight: 0.15, baseline: 0.0}
    reconstruction_loss: 0.3  # its weight; 0 also skips the warm start
    likeness: 8.0  # how much the warm start's substitute words resemble those that they replace
    beta1: 0.9  # of Adam
    warm_start: {steps: 2400, epochs: 8, batch: 128, rate: 0.005}
    policy: {steps: 800, epochs: 4, batch: 96, rate: 0.001}
  decoding:
    p_stop: 0.9  # go on while the unmasked words show another style with more than this probability
    p_target: 0.9  # or while the whole sentence's p(target) is under this; 0 is the paper's rule
    steps: 4  # at most
    window: 0  # words masked on each side of one that was written or skipped
    operators: [IF, IB, Rep, DC, DF, DB, Skip]  # of these, it uses the ones that it was trained with
    words: 2  # proposed by each writing operator
    shortlist: 3  # candidates a step that the language models score, besides DC and Skip
    reach: 2  # words on each side of an edit that they score again
    eta: 6.0  # the weight of style against fluency (Eq. 12)
    per_word: false  # true: they give the mean over a whole sentence's words, and `reach` does nothing
    word_bonus: 1.25  # a length reward for each word, since a language model favours short sentences
    policy: 0.4  # the weight of the operator's log-probability of its word
    content: 0.4  # the cost of removing a word that is rare and shows no style

quick:
  training:
    embedding: 48
    hidden: 64
    warm_start: {steps: 300, epochs: 5, batch: 48, rate: 0.01}
    policy: {steps: 150, epochs: 3, batch: 48, rate: 0.003}

# The paper's decoding is Algorithm 2 and Eq. 12: one word from each operator, and whole sentences for the
# language models. `eta` and `per_word` are the authors', and `p_stop` was chosen on Yelp's dev set.
faithful:
  training:
    embedding: 48
    hidden: 64
    vocabulary: 100000
    separate: true
    tied: false
    mix: {IF: 1, IB: 1, Rep: 1, DC: 1, Skip: 1}
    samples: 1
    rewards:
      pointer: {weight: 0.3, baseline: 0.0}
      language: {weight: 3.0, geometric: false}
      confidence: {weight: 0.3}  # with more, they learn a few words that please the classifier anywhere
      reconstruction: {weight: 0.05}
    reconstruction_loss: 1.0
    likeness: 0.0
    warm_start: {steps: 0, epochs: 1}
    policy: {steps: 2000, epochs: 30, batch: 256, rate: 0.01}
  decoding: &published
    p_stop: 0.8
    eta: 3.0
    per_word: true
    p_target: 0
    steps: 3
    window: 1
    words: 1
    shortlist: 7
    reach: 99
    word_bonus: 0
    policy: 0
    content: 0

paper:
  training:
    embedding: 100
    hidden: 512
    vocabulary: 100000
    separate: true
    tied: false
    mix: {IF: 8, IB: 8, Rep: 40, DC: 8, DF: 0, DB: 0}
    temperature: 0.05
    samples: 1
    rewards:
      pointer: {weight: 0.05, baseline: 0.1, absolute: true}
      language: {baseline: 0.03}
      confidence: {baseline: 0.6, inserts: 0.1}
      reconstruction: {weight: 0.05, baseline: -3.0}
    reconstruction_loss: 1.0
    likeness: 0.0
    beta1: 0.5
    warm_start: {steps: 0, epochs: 1, rate: 0.0005}
    policy: {steps: 200000, epochs: 60, batch: 128, rate: 0.0005}
  decoding: {<<: *published, p_stop: 0.85}

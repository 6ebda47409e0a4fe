# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  training:
    retriever: dense  # dense, sparse (BM25) or random
    k: 5  # sentences retrieved for each input
    pool: 20000  # sentences of each style that can be retrieved
    refresh: 500  # steps between rebuilds of the dense index
    bm25: {engine: bm25s, k1: 0.9, b: 0.4}  # engine: bm25s, or lucene (needs Pyserini and Java 21)
    network:
      encoder: 96  # units a direction; the other sizes are the forward language model's
      attention: 32
      style_embedding: true  # false: only the retrieved sentences tell the decoder the style
      copy_gate: true  # lets it copy a word from the input or borrow one from a retrieved sentence
      own_words: 1000  # with the gate, the commonest words that it can write without either
      affinity: 0.0  # with the gate, the bonus for borrowing a word that stands next to the input's topic
      bridge: false  # true: the decoder starts from the encoder's last states
    rarity: 0.5  # how much more a rare word counts in a dense query at first
    query_rate: 1.0  # the share of the learning rate at which a query's word weights learn
    dropout: 0.0
    sample_gradient: false  # whether the encoder also learns through the retrieved sentences
    discriminator: {widths: [1, 2, 3], filters: 32, rate: 0.003}
    losses:  # the weight of each; 0 removes it
      rec: 1.0  # reconstruction (Eq. 8)
      cyc: 0.3  # cycle reconstruction (Eq. 9)
      adv: 0.05  # adversarial (Eq. 10)
      ret: 0.05  # retrieval (Eq. 12)
      bow: 0.005  # bag of words (Eq. 13)
      c1: 1.0  # the discriminator's, on real and generated sentences (Eq. 11)
      c2: 1.0  # and on retrieved ones
    teacher_forcing: 1.0  # the share of the steps, from the first, in which `rec` and `cyc` read the true words
    temperature: 0.7  # of rewrites sampled in training; 0 is greedy, and shows the discriminator soft words
    noise: 0.9  # the share of reconstructions that start from a sentence noised towards another style
    warm_start: {steps: 3000, epochs: 12, batch: 100, rate: 0.003}  # denoising, on the best 60% of a batch
    budget: {steps: 200, epochs: 1, batch: 48, rate: 0.0004}  # on all the losses
    power_decay: null  # null: a warm-up, then linear decay
    checks: 4  # times the model is tried on dev; the best is kept
    muon: 0.0  # the inner matrices learn by Muon, at this many times the rate; 0 is Adam for all
    mixed_precision: false  # true: the generator multiplies in bfloat16, on a CPU that has it
  decoding:
    greedy: false  # true: the likeliest word at each step, and the settings below do nothing
    beam: 2
    steer: 0.9  # in beam search, the penalty on a word for each log-odds of the source style
    style: 6.0  # in reranking the beam's outputs, the weight of the classifier
    fluency: 0.0  # of the backward language model, which slows rewriting by a sixth
    content: 3.0  # and of each word removed

quick:
  training:
    k: 12
    pool: 5000
    refresh: 100
    network: {encoder: 32, attention: 16, own_words: 600, affinity: 20.0}
    rarity: 2.0
    discriminator: {filters: 16, rate: 0.005}
    warm_start: {steps: 200, epochs: 6, batch: 48, rate: 0.01}
    budget: {steps: 16, batch: 24, rate: 0.001}
    checks: 2

faithful:
  training:
    pool: 30000
    refresh: 200
    network:
      encoder: 64
      attention: 64
      style_embedding: false
      copy_gate: false
      own_words: 1000000
      bridge: true
    rarity: 0.0
    query_rate: 0.02
    dropout: 0.1
    sample_gradient: true
    discriminator: {widths: [1, 2, 4], filters: 64, rate: 0.004}
    losses: {rec: 3.0, cyc: 3.0, adv: 1.0, ret: 0.1, bow: 1.0}
    teacher_forcing: 0.15
    temperature: 0.0
    noise: 0.0
    warm_start: {steps: 0, epochs: 1, batch: 48, rate: 0.005}
    budget: {steps: 6000, epochs: 15, rate: 0.005}
    muon: 1.5
    mixed_precision: true
    checks: 20
  decoding:
    greedy: true

paper:
  training:
    pool: 1000000
    refresh: 200
    bm25: {engine: lucene}
    network:
      encoder: 512
      attention: 512
      style_embedding: false
      copy_gate: false
      own_words: 1000000
      bridge: true
    rarity: 0.0
    dropout: 0.1
    sample_gradient: true
    discriminator: {widths: [2, 4, 6, 8], filters: 64, rate: 0.0008}
    losses: {cyc: 1.0, adv: 1.0, ret: 1.0, bow: 1.0}
    teacher_forcing: 0.0
    temperature: 0.0
    noise: 0.0
    warm_start: {steps: 0, epochs: 1, batch: 128, rate: 0.0008}
    budget: {steps: 40000, epochs: 10, batch: 128, rate: 0.0008}
    power_decay: {warm_up: 3000, generator: 0.75, discriminator: 0.5, floor: 0.00005}
    checks: 40
  decoding:
    greedy: true

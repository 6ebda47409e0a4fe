# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  training:
    vectors: sentence-transformers/all-MiniLM-L6-v2  # gives word vectors; null learns from the corpus alone
    general_words: 16000  # of that model's words, read even if the corpus lacks them
    phrases: 2000  # that the editor can write
    embedding: 128  # the editor's sizes
    hidden: 128
    critic:  # graft's style classifier
      embedding: 64
      hidden: 64
      unknown: 0.03  # word dropout
      budget: {steps: 3000, epochs: 5, batch: 96, rate: 0.004}
    search:  # in each round
      sentences: 21000
      proposals: 10  # for each sentence, from the mined swaps at first and later from the editor
      mutations: 8  # of the best proposal
      shortlists: [6, 3]  # as in decoding
    rounds: 3  # of self-training, in which the editor proposes, after one search without it
    editor: {steps: 1600, epochs: 4, batch: 64, rate: 0.003}  # its budget after each search
    score:  # the weight of each term in the search; docs/graft.md defines them
      fluency: 1
      length: 2
      awkward: 22
      style: 6
      margin: 0  # not a weight: log-odds taken off the target before `style` is computed
      clauses: 4
      editor: 0
      removed: 9
      rare_removed: 0.5
      added: 0.7
      unlike: 1.8
      marks: 3
      gain: 0.4
      inserted: 5
    from_pairs: null  # a budget: the editor then learns from your pairs alone, and nothing is searched
  decoding:
    beam: 8
    candidates: 7  # of the beam's rewrites, which are reranked by the score
    shortlists: [4, 3]  # how many of the best the forward language model reads, and then the backward one
    offers: 3  # the n-best of the last shortlist, if there is one, for the checker to choose among
    least_lean: 1.1  # a sentence with lower log-odds for its style has nothing to turn
    boldness: 15  # the penalty for leaving a sentence alone, in nats
    spelling: null  # an unknown word is read as a known one, if words spelt like it have these style log-odds
    score:  # the weight of each term in reranking
      fluency: 0.9
      length: 1.5
      awkward: 16
      style: 6
      margin: 2.2
      clauses: 3.5
      editor: 0.8
      removed: 14
      rare_removed: 0.3
      added: 2.3
      unlike: 2
      marks: 3
      gain: 0.3
      stranded: 14

quick:
  training:
    general_words: 1500
    phrases: 500
    embedding: 48
    hidden: 64
    critic: {embedding: 32, hidden: 32, budget: {steps: 300, epochs: 6, batch: 48, rate: 0.01}}
    search: {sentences: 2000, proposals: 8, mutations: 4, shortlists: [5, 3]}
    rounds: 1
    editor: {steps: 300, epochs: 6, batch: 32, rate: 0.008}

paper:
  training:
    phrases: 4000
    hidden: 256
    critic: {budget: {steps: 8000}}
    search: {sentences: 100000}
    editor: {steps: 8000}

multilingual:
  training:
    vectors: sentence-transformers/distiluse-base-multilingual-cased-v2
    general_words: 0

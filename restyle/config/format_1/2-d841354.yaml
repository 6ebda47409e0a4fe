# Every setting of the pipeline. docs/settings.md explains how the sections fit together.
format: 1
code: restyle  # where DVC finds the source that the stages depend on
seed: 1
threads: 1  # for each stage; results repeat exactly for the same seed and thread count
device: auto  # auto (CUDA when present), cpu, cuda, cuda:N or mps

data:
  benchmark: sample  # see docs/benchmarks.md; null reads every file in data/raw
  text: null  # the columns of the tables in data/raw; null finds them by their usual names
  label: null
  reference: null  # human rewrites, if there are any
  label_as: null  # merges labels, as {1: bad, 2: bad, 3: ""} does; an empty name drops the rows
  encoding: null  # of every file, or of each, as in {reviews.csv: windows-1252}; the others' are guessed
  language: null  # of those files, such as de or zh; `init` names it. See docs/languages.md
  skip_markup: false  # true: rows are learnt as a reader sees them, without Markdown or HTML; `init` sets it
  pairs: null  # a folder in data/raw whose tables hold pairs, with a column for each style
  small_start: null  # lets styles have few rows or none, and rows no label; see docs/starting.md
  train_limit: null  # systems learn from a balanced subset of this many sentences; the judges keep them all
  vocabulary_limit: null  # the word editors know only this many of the commonest words
  length_limit: null  # systems learn from, and are tested on, only sentences of at most this many words and marks
  to: null  # the only styles to rewrite into, such as [civil]; null is all

preset: quick  # quick, standard, faithful or paper: see `presets` below. Choose the last two at `restyle init`

# Models to train. Other keys override the preset's settings for the method.
systems:
  graft: {method: graft}
  pto: {method: pto}
  tsst: {method: tsst}
  tsst-sparse: {method: tsst, retriever: sparse}
  tsst-random: {method: tsst, retriever: random}

# A system's weights, decoded another way. Other keys override `decoding`.
variants:
  graft-fast: {system: graft, beam: 2, candidates: 2, shortlists: [], score: {editor: 1.5}}

# Outputs made elsewhere, to score beside ours.
external:
  copy: {kind: copy}

decoding:
  graft:
    beam: 8
    candidates: 7  # of the beam's rewrites, which the critic reads
    shortlists: [4, 3]  # how many of the best the forward language model reads, and then the backward one
    offers: 3  # of the last shortlist, if there is one, for the checker to choose among
    least_lean: 1.1  # a sentence that leans less than this to its style has nothing to turn
    boldness: 15  # how unwilling it is to leave a sentence alone, in nats
    spelling: null  # an unknown word is read as a known one, if the words spelt most like it lean this much
    # the weight of each term; docs/graft.md defines them
    score: {fluency: 0.9, length: 1.5, awkward: 16, style: 6, margin: 2.2, clauses: 3.5, editor: 0.8, removed: 14, rare_removed: 0.3, added: 2.3, unlike: 2, marks: 3, gain: 0.3, stranded: 14}
  splice:
    boldness: 0.1  # a clause may be changed while the log-odds that it will do as it is are under this
  recast:
    beam: 4  # the most candidates
    margin: 2.0  # nats under the best, at which the search gives one up
    style: 1.0  # the weight of its style classifier in their order
    steer: 0.5  # in the search, the penalty on a word of the source for leaning to its style
  prompted: {}
  checkpoint: {beam: 4}
  cascade: {pass_below: 0.75}  # the quality under which a sentence goes on to the next system
  pto:
    p_stop: 0.9  # go on while the words not yet visited show another style with more than this probability
    p_target: 0.9  # or while the whole sentence has the target style with less than this; 0 is the paper's rule
    steps: 4  # at most
    window: 0  # words masked on each side of one that was written or skipped
    operators: [IF, IB, Rep, DC, DF, DB, Skip]  # of these, it uses the ones that it was trained with
    words: 2  # proposed by each writing operator
    shortlist: 3  # candidates a step that the language models score, besides DC and Skip
    reach: 2  # words on each side of an edit that they score again
    eta: 6.0  # the weight of style against fluency (Eq. 12)
    word_bonus: 1.25  # for each word, since a language model favours short sentences
    policy: 0.4  # the weight of the operator's own log-probability of its word
    content: 0.4  # the cost of removing a word that is rare and shows no style
  tsst:
    greedy: false  # true: the likeliest word at each step, with none of what follows
    beam: 2
    steer: 0.9  # in the search, the penalty on a word for leaning to the source style
    style: 6.0  # in choosing among the beam's outputs, the weight of the classifier
    fluency: 0.0  # of the backward language model, which slows rewriting by a sixth
    content: 3.0  # and of each word removed

# How each model uses its checker. A change rewrites again, and retrains nothing.
checking:
  min_quality: 0.55  # a rewrite under this is `failed`, unless the caller gives another
  leave_alone: true  # sentences with nothing to turn, or unlike the corpus; false keeps the method's every attempt

# Rewrites sentences for `recast` to learn from, and is the system `prompted`. See docs/teacher.md.
teacher:
  model: ibm-granite/granite-3.3-2b-instruct  # a name on the Hugging Face hub, a local folder, or the endpoint's name for it
  endpoint: null  # your text is sent there, such as http://localhost:11434/v1; its key is OPENAI_API_KEY's
  requests: {most: 5000, at_once: 4, timeout: 60, retries: 4, options: {}}  # to that endpoint; `most` is for each stage or loaded model, in a day
  describe: {}  # what a style is, such as {polite: Warm and brief}
  examples: []  # for its prompt, such as [{blunt: Send it., polite: Could you send it?}]

# Cheaper pairs: other systems' rewrites of training sentences, where the checker passes them.
pairs:
  systems: []  # such as [graft]
  sentences: 6000

evaluation:
  keeps: null  # what a rewrite must keep: meaning, or topic for a change of sentiment; null is the benchmark's, or else topic
  # The thresholds of `usable` were set for these very models. Change a name only for the path of a local copy.
  models:
    fluency: openai-community/gpt2
    words: sentence-transformers/all-mpnet-base-v2
    similarity: cross-encoder/stsb-distilroberta-base
    entailment: cross-encoder/nli-deberta-v3-small
    multilingual: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  fluency_model: distilbert/distilgpt2  # likewise, for the joint score
  # Second opinions on style, each a column in the report. For example:
  #   textcnn: {textcnn: {steps: 2000, epochs: 5, batch: 96, rate: 0.002}}
  #   sst2: {model: distilbert/distilbert-base-uncased-finetuned-sst-2-english}
  extra_judges: {}

report:
  title: Style transfer comparison
  resamples: 1000  # for the bootstrap's intervals and paired tests
  explorer_sentences: 1000  # the most test sentences that the report's explorer shows

release:
  system: graft  # the system or variant that `restyle retrain` trains and releases
  keep: 5  # releases on disk; the live one is never removed
  gate:
    significance: 0.05  # a difference in `usable` counts when the paired test's p is under this
    min_rows: 30  # refuse to decide on fewer held-out rows
    min_judge_accuracy: 75  # per cent, on held-out sentences; refuse to trust a weaker style judge
    # Rewrites that must come out right. For example:
    #   - {text: Your soup is awful., to: positive, has: [soup], lacks: [awful]}
    examples: []

# A budget ends at `steps` or after `epochs` passes over the corpus, whichever comes first.
presets:
  quick:
    pretrain:
      forward: {embedding: 48, hidden: 96, dropout: 0.1, budget: {steps: 500, epochs: 8, batch: 48, rate: 0.01}}
      backward: {embedding: 48, hidden: 96, dropout: 0.1, budget: {steps: 500, epochs: 8, batch: 48, rate: 0.01}}
      classifier: {embedding: 32, hidden: 32, unknown: 0.02, budget: {steps: 400, epochs: 6, batch: 48, rate: 0.01}}
      stop: {embedding: 32, hidden: 32, unknown: 0.15, budget: {steps: 400, epochs: 6, batch: 48, rate: 0.01}}
    judges:
      # fine-tuned on the corpus; a name on the Hugging Face hub, or a local folder
      style: {model: google/bert_uncased_L-2_H-128_A-2, layers: null, budget: {steps: 400, epochs: 4, batch: 32, rate: 0.0005}}
      ngram: {order: 5, sentences: 20000}  # Kneser-Ney models for perplexity, from at most so many sentences a style
    teacher: {sentences: 200, words: 2500}  # to ask it about, at most; each of your own pairs saves a sentence
    # gives each rewrite its quality; see docs/checker.md
    checker: {vectors: sentence-transformers/all-MiniLM-L6-v2, general_words: 1500, hidden: 48, budget: {steps: 900, epochs: 30, batch: 64, rate: 0.008}}
    graft:
      vectors: sentence-transformers/all-MiniLM-L6-v2  # gives word vectors; null learns from the corpus alone
      general_words: 1500  # of that model's words, read even if the corpus lacks them
      phrases: 500  # that the editor can write
      embedding: 48  # the editor's sizes
      hidden: 64
      # graft's own style classifier
      critic: {embedding: 32, hidden: 32, unknown: 0.03, budget: {steps: 300, epochs: 6, batch: 48, rate: 0.01}}
      search: {sentences: 2000, proposals: 8, mutations: 4, shortlists: [5, 3]}  # in each round
      rounds: 1  # of search with the editor's help, after one without
      editor: {steps: 300, epochs: 6, batch: 32, rate: 0.008}  # after each search
      # what the search goes by
      score: {fluency: 1, length: 2, awkward: 22, style: 6, margin: 0, clauses: 4, editor: 0, removed: 9, rare_removed: 0.5, added: 0.7, unlike: 1.8, marks: 3, gain: 0.4, inserted: 5}
      from_pairs: null  # a budget: the editor then learns from your pairs alone, and nothing is searched
    splice: {vectors: sentence-transformers/all-MiniLM-L6-v2, clauses: 20000}  # `clauses`: the commonest of each style, that it keeps
    recast:
      base: facebook/bart-base
      rank: 16
      general_tokens: 4000
      budget: {steps: 120, epochs: 3, batch: 16, rate: 0.002}
      rounds: 0
      sentences: 6000
      revision: {steps: 400, epochs: 1, batch: 24, rate: 0.0014}
      critic: {embedding: 64, hidden: 64, unknown: 0.03, budget: {steps: 400, epochs: 6, batch: 64, rate: 0.004}}
    prompted: {}
    checkpoint: {model: "", prefix: ""}
    cascade: {systems: [recast, prompted]}
    pto:
      embedding: 48  # the forward language model's size, so that its embeddings are the starting point
      hidden: 64
      vocabulary: 4000  # the operators write only the commonest words
      separate: false  # true: a network for each style and writing operator
      tied: true  # false: those networks, each with a plain output matrix that starts at random
      operators: [IF, IB, Rep, DC, DF, DB, Skip]
      mix: {IF: 2, IB: 2, Rep: 8, DC: 2, DF: 1, DB: 1, Skip: 0}  # how often training samples each
      temperature: 1.0  # of the pointer's sampled position
      samples: 4  # words tried for each operation; each is judged against the others
      rewards:  # each is weight x (value - baseline)
        pointer: {weight: 0.1, baseline: 0.3, absolute: false}  # absolute: a change either way counts
        language: {weight: 7.0, baseline: 0.0, geometric: true}  # geometric: the kind of mean of the two models
        confidence: {weight: 1.0, baseline: 0.0, inserts: 1.0}  # inserts: a factor for IF and IB
        reconstruction: {weight: 0.15, baseline: 0.0}
      reconstruction_loss: 0.3  # its weight; 0 also skips the warm start
      likeness: 8.0  # how much the warm start's stand-in words resemble those that they replace
      beta1: 0.9
      warm_start: {steps: 300, epochs: 5, batch: 48, rate: 0.01}
      policy: {steps: 150, epochs: 3, batch: 48, rate: 0.003}
    tsst:
      retriever: dense  # dense, sparse (BM25) or random
      k: 12  # sentences retrieved for each input
      pool: 5000  # sentences of each style that can be retrieved
      refresh: 100  # steps between rebuilds of the dense index
      bm25: {engine: bm25s, k1: 0.9, b: 0.4}  # engine: bm25s, or lucene (needs Pyserini and Java 21)
      network:
        encoder: 32  # units a direction; the other sizes are the forward language model's
        attention: 16
        style_embedding: true  # false: only the retrieved sentences tell the decoder the style
        copy_gate: true  # lets it copy a word from the input or borrow one from a retrieved sentence
        own_words: 600  # with the gate, the commonest words that it can write without either
        affinity: 20.0  # with the gate, the bonus for borrowing a word that stands next to the input's topic
        bridge: false  # true: the decoder starts from the encoder's last states
      rarity: 2.0  # how much more a rare word counts in a dense query at first
      dropout: 0.0
      sample_gradient: false  # whether the encoder also learns through the retrieved sentences
      discriminator: {widths: [1, 2, 3], filters: 16, rate: 0.005}
      losses: {rec: 1.0, cyc: 0.3, adv: 0.05, ret: 0.05, bow: 0.005, c1: 1.0, c2: 1.0}  # 0 removes one
      teacher_forcing: true
      temperature: 0.7  # of rewrites sampled in training; 0 is greedy, and shows the discriminator soft words
      noise: 0.9  # the share of reconstructions that start from a disguised sentence
      warm_start: {steps: 200, epochs: 6, batch: 48, rate: 0.01}  # on the best-disguised 60% of each batch
      budget: {steps: 16, epochs: 1, batch: 24, rate: 0.001}  # on all the losses
      power_decay: null  # null: a warm-up, then linear decay
      muon: 0.0  # the inner matrices learn by Muon, at this many times the rate; 0 is Adam for all
      checks: 2  # times the model is tried on dev; the best is kept

  standard:
    pretrain:
      forward: {embedding: 128, hidden: 256, dropout: 0.35, budget: {steps: 5600, epochs: 10, batch: 96, rate: 0.005}}
      backward: {embedding: 128, hidden: 256, dropout: 0.35, budget: {steps: 5600, epochs: 10, batch: 96, rate: 0.005}}
      classifier: {embedding: 64, hidden: 64, unknown: 0.02, budget: {steps: 4000, epochs: 5, batch: 96, rate: 0.004}}
      stop: {embedding: 64, hidden: 64, unknown: 0.15, budget: {steps: 3000, epochs: 5, batch: 96, rate: 0.004}}
    judges:
      style: {model: google/bert_uncased_L-2_H-128_A-2, layers: null, budget: {steps: 3300, epochs: 6, batch: 96, rate: 0.0005}}
      ngram: {order: 5, sentences: 300000}
    teacher: {sentences: 3000, words: 30000}
    checker: {vectors: sentence-transformers/all-MiniLM-L6-v2, general_words: 16000, hidden: 96, budget: {steps: 9000, epochs: 40, batch: 64, rate: 0.004}}
    graft:
      vectors: sentence-transformers/all-MiniLM-L6-v2
      general_words: 16000
      phrases: 2000
      embedding: 128
      hidden: 128
      critic: {embedding: 64, hidden: 64, unknown: 0.03, budget: {steps: 3000, epochs: 5, batch: 96, rate: 0.004}}
      search: {sentences: 21000, proposals: 10, mutations: 8, shortlists: [6, 3]}
      rounds: 3
      editor: {steps: 1600, epochs: 4, batch: 64, rate: 0.003}
      score: {fluency: 1, length: 2, awkward: 22, style: 6, margin: 0, clauses: 4, editor: 0, removed: 9, rare_removed: 0.5, added: 0.7, unlike: 1.8, marks: 3, gain: 0.4, inserted: 5}
      from_pairs: null
    splice: {vectors: sentence-transformers/all-MiniLM-L6-v2, clauses: 20000}
    recast:
      base: facebook/bart-base
      rank: 16
      general_tokens: 4000
      budget: {steps: 800, epochs: 3, batch: 24, rate: 0.002}
      rounds: 0
      sentences: 6000
      revision: {steps: 400, epochs: 1, batch: 24, rate: 0.0014}
      critic: {embedding: 64, hidden: 64, unknown: 0.03, budget: {steps: 3000, epochs: 6, batch: 64, rate: 0.004}}
    prompted: {}
    checkpoint: {model: "", prefix: ""}
    cascade: {systems: [recast, prompted]}
    pto:
      embedding: 128
      hidden: 128
      vocabulary: 4000
      separate: false
      operators: [IF, IB, Rep, DC, DF, DB, Skip]
      mix: {IF: 2, IB: 2, Rep: 8, DC: 2, DF: 1, DB: 1, Skip: 0}
      temperature: 1.0
      samples: 4
      rewards:
        pointer: {weight: 0.1, baseline: 0.3, absolute: false}
        language: {weight: 7.0, baseline: 0.0}
        confidence: {weight: 1.0, baseline: 0.0, inserts: 1.0}
        reconstruction: {weight: 0.15, baseline: 0.0}
      reconstruction_loss: 0.3
      likeness: 8.0
      beta1: 0.9
      warm_start: {steps: 2400, epochs: 8, batch: 128, rate: 0.005}
      policy: {steps: 800, epochs: 4, batch: 96, rate: 0.001}
    tsst:
      retriever: dense
      k: 5
      pool: 20000
      refresh: 500
      bm25: {engine: bm25s, k1: 0.9, b: 0.4}
      network:
        encoder: 96
        attention: 32
        style_embedding: true
        copy_gate: true
        own_words: 1000
        affinity: 0.0
      rarity: 0.5
      dropout: 0.0
      sample_gradient: false
      discriminator: {widths: [1, 2, 3], filters: 32, rate: 0.003}
      losses: {rec: 1.0, cyc: 0.3, adv: 0.05, ret: 0.05, bow: 0.005, c1: 1.0, c2: 1.0}
      teacher_forcing: true
      temperature: 0.7
      noise: 0.9
      warm_start: {steps: 3000, epochs: 12, batch: 100, rate: 0.003}
      budget: {steps: 200, epochs: 1, batch: 48, rate: 0.0004}
      power_decay: null
      checks: 4

  # Each paper's method and nothing else, at a size for one core. `restyle init` also sets their decoding.
  faithful:
    pretrain:
      forward: {embedding: 64, hidden: 64, dropout: 0.1, adaptive: false, budget: {steps: 3000, epochs: 15, batch: 96, rate: 0.008}}
      backward: {embedding: 64, hidden: 64, dropout: 0.1, adaptive: false, budget: {steps: 3000, epochs: 15, batch: 96, rate: 0.008}}
      classifier: {embedding: 64, hidden: 64, unknown: 0.0, budget: {steps: 3000, epochs: 6, batch: 96, rate: 0.004}}
      stop: {embedding: 64, hidden: 64, unknown: 0.3, budget: {steps: 3000, epochs: 6, batch: 96, rate: 0.004}}
    judges:
      style: {model: google/bert_uncased_L-2_H-128_A-2, layers: null, budget: {steps: 3300, epochs: 6, batch: 96, rate: 0.0005}}
      ngram: {order: 5, sentences: 300000}
    teacher: {sentences: 3000, words: 30000}
    checker: {vectors: sentence-transformers/all-MiniLM-L6-v2, general_words: 16000, hidden: 96, budget: {steps: 9000, epochs: 40, batch: 64, rate: 0.004}}
    pto:
      embedding: 48
      hidden: 64
      vocabulary: 100000
      separate: true
      tied: false
      operators: [IF, IB, Rep, DC, DF, DB, Skip]
      mix: {IF: 1, IB: 1, Rep: 1, DC: 1, DF: 1, DB: 1, Skip: 1}
      temperature: 1.0
      samples: 1
      rewards:
        pointer: {weight: 0.3, baseline: 0.0, absolute: false}
        language: {weight: 3.0, baseline: 0.0, geometric: false}
        confidence: {weight: 0.3, baseline: 0.0, inserts: 1.0}
        reconstruction: {weight: 0.05, baseline: 0.0}
      reconstruction_loss: 1.0
      likeness: 0.0
      beta1: 0.9
      warm_start: {steps: 0, epochs: 1, batch: 128, rate: 0.005}
      policy: {steps: 2000, epochs: 30, batch: 256, rate: 0.01}
    tsst:
      retriever: dense
      k: 5
      pool: 10000
      refresh: 200
      bm25: {engine: bm25s, k1: 0.9, b: 0.4}
      network:
        encoder: 64
        attention: 64
        style_embedding: false
        copy_gate: false
        own_words: 1000000
        affinity: 0.0
        bridge: true
      rarity: 0.0
      dropout: 0.0
      sample_gradient: true
      discriminator: {widths: [1, 2, 4], filters: 32, rate: 0.004}
      losses: {rec: 3.0, cyc: 3.0, adv: 1.0, ret: 1.0, bow: 1.0, c1: 1.0, c2: 1.0}
      teacher_forcing: true
      temperature: 0.0
      noise: 0.0
      warm_start: {steps: 0, epochs: 1, batch: 40, rate: 0.008}
      budget: {steps: 6000, epochs: 15, batch: 40, rate: 0.008}
      power_decay: null
      muon: 1.5
      checks: 20

  paper:
    pretrain:
      forward: {embedding: 256, hidden: 512, dropout: 0.1, adaptive: false, budget: {steps: 60000, epochs: 15, batch: 128, rate: 0.001}}
      backward: {embedding: 256, hidden: 512, dropout: 0.1, adaptive: false, budget: {steps: 60000, epochs: 15, batch: 128, rate: 0.001}}
      classifier: {embedding: 100, hidden: 512, unknown: 0.0, budget: {steps: 20000, epochs: 5, batch: 128, rate: 0.0005}}
      stop: {embedding: 100, hidden: 512, unknown: 0.3, budget: {steps: 20000, epochs: 5, batch: 128, rate: 0.0005}}
    judges:
      style: {model: google-bert/bert-base-uncased, layers: null, budget: {steps: 30000, epochs: 3, batch: 32, rate: 0.00002}}
      ngram: {order: 5, sentences: 300000}
    teacher: {sentences: 100000, words: 2000000}
    checker: {vectors: sentence-transformers/all-MiniLM-L6-v2, general_words: 16000, hidden: 96, budget: {steps: 40000, epochs: 40, batch: 64, rate: 0.003}}
    graft:
      vectors: sentence-transformers/all-MiniLM-L6-v2
      general_words: 16000
      phrases: 4000
      embedding: 128
      hidden: 256
      critic: {embedding: 64, hidden: 64, unknown: 0.03, budget: {steps: 8000, epochs: 5, batch: 96, rate: 0.004}}
      search: {sentences: 100000, proposals: 10, mutations: 8, shortlists: [6, 3]}
      rounds: 3
      editor: {steps: 8000, epochs: 4, batch: 64, rate: 0.003}
      score: {fluency: 1, length: 2, awkward: 22, style: 6, margin: 0, clauses: 4, editor: 0, removed: 9, rare_removed: 0.5, added: 0.7, unlike: 1.8, marks: 3, gain: 0.4, inserted: 5}
      from_pairs: null
    splice: {vectors: sentence-transformers/all-MiniLM-L6-v2, clauses: 20000}
    recast:
      base: facebook/bart-base
      rank: 16
      general_tokens: 4000
      budget: {steps: 20000, epochs: 5, batch: 32, rate: 0.0007}
      rounds: 2
      sentences: 6000
      revision: {steps: 400, epochs: 1, batch: 24, rate: 0.0014}
      critic: {embedding: 64, hidden: 64, unknown: 0.03, budget: {steps: 10000, epochs: 6, batch: 64, rate: 0.004}}
    prompted: {}
    checkpoint: {model: "", prefix: ""}
    cascade: {systems: [recast, prompted]}
    pto:
      embedding: 100
      hidden: 512
      vocabulary: 100000
      separate: true
      tied: false
      operators: [IF, IB, Rep, DC, DF, DB, Skip]
      mix: {IF: 8, IB: 8, Rep: 40, DC: 8, DF: 0, DB: 0, Skip: 0}
      temperature: 0.05
      samples: 1
      rewards:
        pointer: {weight: 0.05, baseline: 0.1, absolute: true}
        language: {weight: 7.0, baseline: 0.03}
        confidence: {weight: 1.0, baseline: 0.6, inserts: 0.1}
        reconstruction: {weight: 0.05, baseline: -3.0}
      reconstruction_loss: 1.0
      likeness: 0.0
      beta1: 0.5
      warm_start: {steps: 0, epochs: 1, batch: 128, rate: 0.0005}
      policy: {steps: 200000, epochs: 60, batch: 128, rate: 0.0005}
    tsst:
      retriever: dense
      k: 5
      pool: 1000000
      refresh: 200
      bm25: {engine: lucene, k1: 0.9, b: 0.4}
      network:
        encoder: 512
        attention: 512
        style_embedding: false
        copy_gate: false
        own_words: 1000000
        affinity: 0.0
        bridge: true
      rarity: 0.0
      dropout: 0.1
      sample_gradient: true
      discriminator: {widths: [2, 4, 6, 8], filters: 64, rate: 0.0008}
      losses: {rec: 1.0, cyc: 1.0, adv: 1.0, ret: 1.0, bow: 1.0, c1: 1.0, c2: 1.0}
      teacher_forcing: false
      temperature: 0.0
      noise: 0.0
      warm_start: {steps: 0, epochs: 1, batch: 128, rate: 0.0008}
      budget: {steps: 40000, epochs: 10, batch: 128, rate: 0.0008}
      power_decay: {warm_up: 3000, generator: 0.75, discriminator: 0.5, floor: 0.00005}
      checks: 40

# The papers' tables and figures. `paper` holds a paper's own figures, in the order of `measures`.

# In every workspace's params.yaml.
shared:
  format: 2
  preset: faithful
  evaluation: {measure: true, extra_judges: {}}
  variants: {}
  external: {}
  pairs: {systems: []}
  presets:
    faithful:
      # A faithful method has one candidate and leaves no sentence alone, so the checker changes no output.
      checker: {vectors: null, general_words: 0, budget: {steps: 1}}

# The rest of each workspace's params.yaml.
corpora:
  yelp:
    data: {benchmark: yelp}
    systems:
      tsst: {method: tsst}
      pto: {method: pto, seeds: [1, 2, 3]}
      pto-insert: {method: pto, seeds: [1, 2, 3], operators: [IF, IB, Skip]}
      pto-replace: {method: pto, seeds: [1, 2, 3], operators: [Rep, Skip]}
      pto-delete: {method: pto, seeds: [1, 2, 3], operators: [DC, DF, DB, Skip]}
      pto-no-reconstruction: {method: pto, seeds: [1, 2, 3], reconstruction_loss: 0, rewards: {reconstruction: {weight: 0}}}
      pto-untrained: {method: pto, seeds: [1, 2, 3], policy: {steps: 0}}
      pto-learned-choice: {method: pto, seeds: [1, 2, 3], learned_choice: true}
    variants:
      pto-stop-10: {system: pto, p_stop: 0.1}
      pto-stop-30: {system: pto, p_stop: 0.3}
      pto-stop-50: {system: pto, p_stop: 0.5}
      pto-stop-70: {system: pto, p_stop: 0.7}
      pto-stop-90: {system: pto, p_stop: 0.9}
      pto-stop-99: {system: pto, p_stop: 0.99}
    external:
      published-back-translation: {kind: published}
      published-cross-aligned: {kind: published}
      published-delete-only: {kind: published}
      published-delete-retrieve: {kind: published}
      published-dualrl: {kind: published}
      published-multi-decoder: {kind: published}
      published-pto: {kind: published}
      published-styins: {kind: published}
      published-style-embedding: {kind: published}
      published-style-transformer: {kind: published}
      published-template: {kind: published}
      published-tsst-dense: {kind: published}
      published-tsst-sparse: {kind: published}
      published-unpaired-rl: {kind: published}
      published-unsuper-mt: {kind: published}

  short-yelp:
    data: {benchmark: yelp, length_limit: 8, vocabulary_limit: 1000}
    systems:
      tsst: {method: tsst, seeds: [1, 2, 3]}
      tsst-sparse: {method: tsst, seeds: [1, 2, 3], retriever: sparse}
      tsst-random: {method: tsst, seeds: [1, 2, 3], retriever: random}
      tsst-no-rec: {method: tsst, seeds: [1, 2, 3], losses: {rec: 0}}
      tsst-no-adv: {method: tsst, seeds: [1, 2, 3], losses: {adv: 0}}
      tsst-no-cyc: {method: tsst, seeds: [1, 2, 3], losses: {cyc: 0}}
      tsst-no-ret: {method: tsst, seeds: [1, 2, 3], losses: {ret: 0}}
      tsst-no-bow: {method: tsst, seeds: [1, 2, 3], losses: {bow: 0}}
      tsst-no-c1: {method: tsst, seeds: [1, 2, 3], losses: {c1: 0}}
      tsst-no-c2: {method: tsst, seeds: [1, 2, 3], losses: {c2: 0}}
      tsst-k1: {method: tsst, seeds: [1, 2, 3], k: 1}
      tsst-k3: {method: tsst, seeds: [1, 2, 3], k: 3}
      tsst-k10: {method: tsst, seeds: [1, 2, 3], k: 10}
    presets:
      faithful:
        pretrain:
          forward: {embedding: 64, hidden: 64, budget: {steps: 1500}}
          backward: {embedding: 64, hidden: 64, budget: {steps: 1500}}
          classifier: {budget: {steps: 1500}}
        tsst:
          pool: 5000
          checks: 8
          budget: {steps: 2400, batch: 40, rate: 0.008}

  amazon-cross:
    data: {benchmark: amazon-cross}
    systems:
      pto: {method: pto}
    external:
      published-cross-aligned: {kind: published}
      published-delete-only: {kind: published}
      published-delete-retrieve: {kind: published}
      published-multi-decoder: {kind: published}
      published-style-embedding: {kind: published}
      published-template: {kind: published}

  formality:
    data: {benchmark: formality}
    systems:
      tsst: {method: tsst}
    external:
      copy: {kind: copy}

experiments:
  tsst-table-2:
    title: Dense, sparse and random retrieval
    place: TSST, Tables 2 and 3
    note: >-
      Our runs are on Yelp's short sentences, and the paper's are on all of Yelp. Topic fit stands in for Table 3's
      consistency, which the paper's raters put at 0.99 for random, 1.33 for sparse and 1.46 for dense, out of 2.
    measures: &tsst {accuracy: Acc, self_bleu: s-BLEU, ref_bleu: r-BLEU, ppl_paper: PPL, gm: GM, topic_fit: Topic fit}
    parts:
      - corpus: short-yelp
        title: Short Yelp
        full: tsst
        rows:
          - {title: TSST-random, system: tsst-random, paper: 88.8 59.64 28.44 117 13.34 -}
          - {title: TSST-sparse, system: tsst-sparse, paper: 90.7 59.03 28.71 108 13.46 -}
          - {title: TSST-dense, system: tsst, paper: 91.8 59.34 28.89 108 13.54 -}
          - {title: Human, system: human}

  tsst-table-5:
    title: TSST without each of its losses
    place: TSST, Table 5
    note: Our runs are on Yelp's short sentences, and the paper's are on all of Yelp. Its N/A is a very large value.
    measures: *tsst
    parts:
      - corpus: short-yelp
        title: Short Yelp
        full: tsst
        rows:
          - {title: TSST-dense, system: tsst, paper: 91.8 59.34 28.89 108 13.54 -}
          - {title: Without rec, system: tsst-no-rec, paper: 52.7 0.40 0.37 N/A 1.01 -}
          - {title: Without adv, system: tsst-no-adv, paper: 81.3 18.96 8.48 N/A 6.67 -}
          - {title: Without cyc, system: tsst-no-cyc, paper: 89.0 52.07 24.71 134 12.37 -}
          - {title: Without ret, system: tsst-no-ret, paper: 89.6 59.36 28.65 110 13.42 -}
          - {title: Without bow, system: tsst-no-bow, paper: 89.3 55.26 26.43 121 12.84 -}
          - {title: Without c1, system: tsst-no-c1, paper: 95.6 7.6 3.9 N/A 4.47 -}
          - {title: Without c2, system: tsst-no-c2, paper: 87.4 61.41 28.58 112 13.43 -}

  tsst-figure-3:
    title: The number of retrieved sentences
    place: TSST, Figure 3
    note: >-
      Our runs are on Yelp's short sentences. The paper says that overall performance rises with K, and is stable for 3, 5
      and 10. Its figures for K = 5 are from Table 2, and it only plots the others.
    measures: *tsst
    axis: K
    parts:
      - corpus: short-yelp
        title: Short Yelp
        full: tsst
        rows:
          - {title: K = 1, at: 1, system: tsst-k1}
          - {title: K = 3, at: 3, system: tsst-k3}
          - {title: K = 5, at: 5, system: tsst, paper: 91.8 59.34 28.89 108 13.54 -}
          - {title: K = 10, at: 10, system: tsst-k10}

  tsst-yelp:
    title: TSST and its baselines on all of Yelp
    place: TSST, Table 2, Yelp
    note: The published outputs are scored as their authors released them.
    measures: *tsst
    parts:
      - corpus: yelp
        title: Yelp
        rows:
          - {title: CrossAlign, system: published-cross-aligned, paper: 78.7 16.65 8.11 66 7.09 -}
          - {title: DRG, system: published-delete-retrieve, paper: 88.1 36.75 16.66 100 10.4 -}
          - {title: MultiDec, system: published-multi-decoder, paper: 45.4 40.07 15.07 188 8.51 -}
          - {title: B-GST, paper: 82.4 30.82 16.32 156 9.52 -}
          - {title: G-GST, paper: 61.1 45.72 22.08 257 10.27 -}
          - {title: DualRL, system: published-dualrl, paper: 87.9 58.90 28.77 105 13.37 -}
          - {title: StyTrans, system: published-style-transformer, paper: 86.0 59.46 27.32 154 12.90 -}
          - {title: IMaT, paper: 93.9 16.92 11.26 14 9.08 -}
          - {title: Revision, paper: 90.6 13.23 7.93 21 7.45 -}
          - {title: PFST, paper: 84.6 48.90 23.72 67 12.35 -}
          - {title: StyIns, system: published-styins, paper: 90.9 53.10 26.09 110 12.80 -}
          - {title: TSST-random, paper: 88.8 59.64 28.44 117 13.34 -}
          - {title: TSST-sparse, system: published-tsst-sparse, paper: 90.7 59.03 28.71 108 13.46 -}
          - {title: TSST-dense, system: published-tsst-dense, paper: 91.8 59.34 28.89 108 13.54 -}
          - {title: TSST-dense, system: tsst, paper: 91.8 59.34 28.89 108 13.54 -}

  tsst-formality:
    title: TSST on formality
    place: TSST, Table 2, GYAFC
    note: >-
      The corpus `formality` stands in for GYAFC, so the paper's figures are of other sentences. It has no references, and
      so no r-BLEU or GM.
    measures: {accuracy: Acc, self_bleu: s-BLEU, ppl_paper: PPL, topic_fit: Topic fit}
    parts:
      - corpus: formality
        title: Formality
        rows:
          - {title: The input, system: copy}
          - {title: TSST-dense, system: tsst, paper: 74.1 63.70 103 -}

  pto-table-4:
    title: PTO and its baselines on Yelp and Amazon
    place: PTO, Table 4
    note: >-
      For Amazon, PTO trains on Yelp with Amazon's vocabulary, as in the paper. Its published outputs are a third party's
      copy. The paper does not report GM, which is TSST's measure.
    measures: &pto {accuracy: Acc, ref_bleu: BLEU, gm: GM}
    parts:
      - corpus: yelp
        title: Yelp
        rows:
          - {title: CrossAligned, system: published-cross-aligned, paper: 74.7 9.06 -}
          - {title: MultiDecoder, system: published-multi-decoder, paper: 50.6 14.54 -}
          - {title: StyleEmbedding, system: published-style-embedding, paper: 8.4 21.06 -}
          - {title: TemplateBased, system: published-template, paper: 81.2 22.57 -}
          - {title: DeleteOnly, system: published-delete-only, paper: 86.0 14.64 -}
          - {title: Del-Ret-Gen, system: published-delete-retrieve, paper: 88.6 15.96 -}
          - {title: BackTranslate, system: published-back-translation, paper: 94.6 2.46 -}
          - {title: UnpairedRL, system: published-unpaired-rl, paper: 57.5 18.81 -}
          - {title: UnsuperMT, system: published-unsuper-mt, paper: 97.8 22.75 -}
          - {title: Human, system: human, paper: 74.7 - -}
          - {title: Point-Then-Operate, system: published-pto, paper: 91.5 29.86 -}
          - {title: Point-Then-Operate, system: pto, paper: 91.5 29.86 -}
      - corpus: amazon-cross
        title: Amazon
        rows:
          - {title: CrossAligned, system: published-cross-aligned, paper: 75.1 1.90 -}
          - {title: MultiDecoder, system: published-multi-decoder, paper: 69.9 9.07 -}
          - {title: StyleEmbedding, system: published-style-embedding, paper: 38.2 15.07 -}
          - {title: TemplateBased, system: published-template, paper: 64.3 34.79 -}
          - {title: DeleteOnly, system: published-delete-only, paper: 47.0 33.00 -}
          - {title: Del-Ret-Gen, system: published-delete-retrieve, paper: 51.0 30.09 -}
          - {title: BackTranslate, paper: 76.7 1.04 -}
          - {title: UnpairedRL, paper: 56.3 15.93 -}
          - {title: UnsuperMT, paper: 72.4 33.95 -}
          - {title: Human, system: human, paper: 43.2 - -}
          - {title: Point-Then-Operate, system: pto, paper: 40.2 41.86 -}

  pto-table-6:
    title: PTO with fewer operators, or without reconstruction
    place: PTO, Table 6, Yelp
    note: >-
      The untrained row is not in the paper. It has random operators and the pretrained classifiers, and so shows what the
      search of Eq. 12 does alone.
    measures: {accuracy: Acc, ref_bleu: BLEU, ppl_paper: PPL}
    parts:
      - corpus: yelp
        title: Yelp
        full: pto
        rows:
          - {title: InsertOnly, system: pto-insert, paper: 68.6 23.93 -}
          - {title: ReplaceOnly, system: pto-replace, paper: 93.8 26.41 -}
          - {title: DeleteOnly, system: pto-delete, paper: 37.6 25.70 -}
          - {title: Without reconstruction, system: pto-no-reconstruction, paper: 39.1 27.80 -}
          - {title: Untrained, system: pto-untrained}
          - {title: Human, system: human, paper: 74.7 - -}
          - {title: Full, system: pto, paper: 91.5 29.86 -}

  pto-figure-3:
    title: Trading accuracy for BLEU by when to stop
    place: PTO, Figure 3
    note: The paper says that as `p_stop` rises, accuracy drops and BLEU rises. It only plots its figures.
    measures: {accuracy: Acc, ref_bleu: BLEU}
    axis: p_stop
    parts:
      - corpus: yelp
        title: Yelp
        rows:
          - {title: p_stop = 0.1, at: 0.1, system: pto-stop-10}
          - {title: p_stop = 0.3, at: 0.3, system: pto-stop-30}
          - {title: p_stop = 0.5, at: 0.5, system: pto-stop-50}
          - {title: p_stop = 0.7, at: 0.7, system: pto-stop-70}
          - {title: p_stop = 0.8, at: 0.8, system: pto}
          - {title: p_stop = 0.9, at: 0.9, system: pto-stop-90}
          - {title: p_stop = 0.99, at: 0.99, system: pto-stop-99}

  pto-operator-choice:
    title: A learned choice of operator
    place: PTO, section 4.3
    note: >-
      The paper says that a learned choice quickly collapses to Replace, and so it samples the operators uniformly. It gives
      no figures for the learned choice.
    measures: *pto
    lines: {phase: policy, prefix: "share ", title: Share of choices}
    parts:
      - corpus: yelp
        title: Yelp
        full: pto
        rows:
          - {title: Learned choice, system: pto-learned-choice}
          - {title: Uniform choice, system: pto, paper: 91.5 29.86 -}

# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  checker:
    vectors: sentence-transformers/all-MiniLM-L6-v2  # gives word vectors; never a model that a judge uses
    general_words: 16000  # of that model's words, read even if the corpus lacks them
    hidden: 96
    budget: {steps: 9000, epochs: 40, batch: 64, rate: 0.004}

quick:
  checker:
    general_words: 1500
    hidden: 48
    budget: {steps: 900, epochs: 30, rate: 0.008}

faithful:
  checking: {leave_alone: false}

paper:
  checker:
    budget: {steps: 40000, rate: 0.003}
  checking: {leave_alone: false}

# This model's words are of a hundred languages, so few would be of use.
multilingual:
  checker:
    vectors: sentence-transformers/distiluse-base-multilingual-cased-v2
    general_words: 0

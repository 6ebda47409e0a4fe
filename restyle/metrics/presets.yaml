# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  judges:
    style: {model: google/bert_uncased_L-2_H-128_A-2, layers: null, budget: {steps: 3300, epochs: 6, batch: 96, rate: 0.0005}}  # fine-tuned on the corpus
    ngram: {order: 5, sentences: 300000}  # Kneser-Ney models for perplexity

quick:
  judges:
    style: {budget: {steps: 400, epochs: 4, batch: 32}}
    ngram: {sentences: 20000}

paper:
  judges:
    style: {model: google-bert/bert-base-uncased, budget: {steps: 30000, epochs: 3, batch: 32, rate: 0.00002}}

# Systems and judges must share no weights, so this model is unrelated to that of the word vectors.
multilingual:
  judges:
    style: {model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, layers: 3, budget: {steps: 700, epochs: 6, batch: 32, rate: 0.0002}}

multilingual quick:
  judges:
    style: {budget: {steps: 400}}

multilingual paper:
  judges:
    style: {model: FacebookAI/xlm-roberta-base, layers: null, budget: {steps: 30000, epochs: 3, batch: 32, rate: 0.00002}}

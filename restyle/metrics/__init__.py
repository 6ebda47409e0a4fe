"""Evaluation. No system learns from a judge, or shares weights with one.

- judges.py scores outputs with all the judges. facts.py says where those are kept, and how good they are.
- Style: style.py (a fine-tuned transformer), few_examples.py, textcnn.py and extra.py.
- Meaning and fluency: meaning.py, fluency.py and surprisal.py, which pretrained.py puts together.
- The chance that a reader accepts a rewrite: acceptance.py, with weights.py. calibration.py fits it to the
  workspace's evidence.py, by ngram_classifier.py and damage.py.
  recalibration.py adds the verdicts, and quality_offset.py fits a model's own quality to them.
- The papers' measures: bleu.py, chrf.py, joint.py, and perplexity.py on the models of kneser_ney.py.
- custom.py is a metric from another package.
- Statistics: summary.py (corpus scores), bootstrap.py (intervals, paired tests) and spread.py (over seeds).
- Human evaluation: ratings.py, with the agreement between raters. verdicts.py stores what readers accept.
  reading.py draws rewrites for them, review.py follows a person, and served_judge.py asks a model.
- cases.py rewrites a test set, and sample.py picks a part of it.
- tables.py is `restyle judge`, and database.py opens DuckDB.
- settings.py and presets.yaml hold the defaults.
"""

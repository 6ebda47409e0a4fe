"""Splice, which rewrites clause by clause with phrases of real clauses. docs/splice.md describes it.

Clauses         clauses.py cuts a sentence into them, and a clause into character n-grams
Training        train.py counts clauses, and fits style_classifier.py and topics.py; files.py stores them
Counts          phrase_table.py (one style's phrases, by their neighbours), word_statistics.py (all styles')
Rewriting       decode.py takes the best of proposals.py's cuts, by scoring.py
"""

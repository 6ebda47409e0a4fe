"""Splice, which rewrites Chinese clause by clause. Stored models still open, and none is trained.

Clauses         clauses.py cuts a sentence into them, and a clause into character n-grams
Files           files.py reads the clauses, the words' topics and the weights of style_classifier.py
Counts          phrase_table.py (one style's phrases, by their neighbours), word_statistics.py (all styles')
Rewriting       decode.py takes the best of proposals.py's cuts, by scoring.py
"""

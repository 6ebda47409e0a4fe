"""Causal language models of transformers, run on many short texts that follow one prompt.

attention.py packs the texts into one row, decoder.py completes them, drafts.py guesses ahead from the text
that is being rewritten, and shortlist.py is a trimmed output layer.
"""

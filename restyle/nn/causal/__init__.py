"""Causal language models of transformers, run on many short texts that follow one prompt.

attention.py packs the texts into one row, decoder.py completes them, drafts.py guesses ahead from the text
that is being rewritten, shortlist.py is a trimmed output layer, and special_tokens.py keeps a text from
ending its turn.
"""

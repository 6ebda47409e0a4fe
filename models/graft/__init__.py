"""Graft, a word editor that learns from the best of its searches. docs/graft.md describes it.

Training        train.py runs the steps: mining.py (phrase swaps), proposals.py and search.py (local search
                for examples), self_training.py (the rounds), given_pairs.py (the user's pairs)
The editor      model.py, on the types of edits.py; beam.py is its beam search
The score       scoring.py, with content.py's terms and model.py's style classifier
Rewriting       decode.py, with spelling.py (unknown words) and precedents.py (for an editor from pairs)
Corpus counts   concordance.py, which also gives evidence; an export has tally.py's in its place
Model folder    files.py, export.py
"""

"""Recast, a pretrained sequence-to-sequence student fine-tuned on pairs. docs/recast.md describes it.

The student     model.py, encoding.py (its tokens), lora.py (what is trained)
Training        train.py runs the steps: data.py (pairs as examples), style_classifier.py, fine_tune.py,
                self_training.py (pseudo-labels)
Rewriting       decode.py loads rewriter.py, which masks, searches and reranks; search.py is the batched beam
                search, lattice.py one sentence's beam, and evidence.py finds the nearest pairs
Model folder    files.py, export.py
"""

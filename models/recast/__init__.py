"""Recast, a small causal language model fine-tuned on pairs. docs/recast.md describes it.

The student     model.py, prompting.py (what it reads), lora.py (what is trained)
Training        train.py runs the steps: data.py (pairs as examples) and fine_tune.py
Rewriting       decode.py loads rewriter.py, which decodes through `restyle.nn.causal`; evidence.py finds the
                nearest pairs
Model folder    files.py, export.py, and seq2seq.py for a folder of format 2
"""

"""A user's sequence-to-sequence model: train.py copies it, and decode.py runs its `generate`."""

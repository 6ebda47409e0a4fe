"""The adapter for methods that write whole sentences.

`adapter` is the rewriter. `masking` puts placeholders into the model's input, and `postprocess` restores them
in its output, which `spelling` makes text of. `files` writes what the adapter needs in a model folder.
"""

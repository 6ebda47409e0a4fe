"""The methods, one a folder. Each has the same files, and its `__init__.py` lists any others.

method.py       `METHOD`, by which restyle finds it, and the settings of its decoding
config.py       the settings of its training
presets.yaml    the defaults of both, and each preset's differences; a small method has them in its classes
train.py        `train`, which writes the weights, and perhaps `index`, which runs before it
decode.py       `load`, which reads the weights and gives a `Rewriter`
export.py       `redact`, if it can be shared without its training sentences

`restyle/method.py` has the interface. A plugin has these files in its own package, as in docs/extending.md.
"""

"""From text to a `Rewrite`, by any method.

engine       runs the steps below, in this order
document     cuts a text into passages
rules        a style file's terms and corrections
constraints  what no candidate may change: numbers, names, markup
assessor     the estimator and the style classifier, as the engine asks them
rerank       chooses among a passage's candidates, by quality estimation
cascade      hands poor rewrites to a costlier system
confidence   the calibrated probability of the target style
status       decides `changed`, `already` or `failed`
folder       reads and writes a model folder, which `fetching` finds or downloads
words/       the adapter for word editors
sentences/   the adapter for methods that write whole sentences
"""

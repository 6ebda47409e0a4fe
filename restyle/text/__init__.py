"""Between raw text and the words that networks read, in both directions. Imports no torch.

tokens, sentences            the tokeniser, and sentence splitting
words, wording               a word editor's interface, a sentence's pieces, and a classifier's input
view, placing, markup/       a text without its markup, and edits put back around that
protection, names, marked    the spans that no rewrite may alter, and those that markup must stay on
lexicon, capitals, counting  what a corpus tells about its words
habits, prose, masks         a text's case and spacing, detokenising, and words such as `b@d`
diffs, fingerprints, styles  edits between two texts, hashes for splitting, and styles' names
languages/                   each language's rules
"""

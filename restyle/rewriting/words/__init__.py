"""The adapter for methods that edit lower-case words.

`adapter` is the rewriter. `sanitize_edits` drops harmful edits, and `rendering` puts the rest back onto the
text, with `seams` for grammar, `casing` for capitals and `spacing` for white space.
"""

"""Making pairs out of labelled sentences: which to have rewritten, and which rewrites to learn from."""

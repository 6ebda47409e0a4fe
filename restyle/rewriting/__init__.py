"""What makes any method's rewrite safe to use: pieces, protection, edits, status, and the model folder."""

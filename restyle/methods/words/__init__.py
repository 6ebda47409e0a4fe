"""The adapter that lets a word editor take text and give text."""

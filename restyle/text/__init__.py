"""Between raw text and the words that networks read, in both directions. Imports no torch."""

"""A model for other people: without its training sentences, and with a model card."""

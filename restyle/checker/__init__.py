"""The checker that every model folder carries. It shares nothing with the judges."""
